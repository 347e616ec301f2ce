#include "backends/opencl/opencl_buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/problem.h"

namespace rb {
namespace {

constexpr std::uint64_t kHugePage = 2 << 20;

cl::Buffer create(const cl::CommandQueue& queue, cl_mem_flags flags, std::uint64_t bytes,
                  void* host = nullptr) {
  return checked_opencl("clCreateBuffer", [&](cl_int* status) {
    return cl::Buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), flags, bytes, host, status);
  });
}

// PoCL's own allocations use small pages, and a TLB miss every 4 KiB costs a tenth of the speed.
cl::Buffer create_in_huge_pages(const cl::CommandQueue& queue, std::uint64_t bytes) {
  const std::uint64_t rounded = ceil_div(bytes, kHugePage) * kHugePage;
  std::unique_ptr<void, decltype(&std::free)> pages(std::aligned_alloc(kHugePage, rounded),
                                                    &std::free);
  if (!pages) throw OutOfMemory("the host is out of memory");
  madvise(pages.get(), rounded, MADV_HUGEPAGE);
  cl::Buffer memory = create(queue, CL_MEM_USE_HOST_PTR, bytes, pages.get());
  memory.setDestructorCallback([](cl_mem, void* owned) { std::free(owned); }, pages.release());
  return memory;
}

class OpenclOutbox final : public Outbox {
 public:
  OpenclOutbox(cl::CommandQueue queue, std::unique_ptr<Buffer> buffer, bool pinned)
      : queue_(std::move(queue)), buffer_(std::move(buffer)) {
    const std::uint64_t bytes = buffer_->size();
    if (!pinned) {
      pageable_.resize(bytes);
      landing_ = pageable_;
      return;
    }
    pinned_ = create(queue_, CL_MEM_ALLOC_HOST_PTR, bytes);
    void* mapped = checked_opencl("clEnqueueMapBuffer", [&](cl_int* status) {
      return queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                     nullptr, nullptr, status);
    });
    landing_ = {static_cast<std::byte*>(mapped), bytes};
  }

  ~OpenclOutbox() override {
    if (pinned_() != nullptr) queue_.enqueueUnmapMemObject(pinned_, landing_.data());
  }

  Buffer& buffer() override { return *buffer_; }

  std::span<const std::byte> fetch_part(std::uint64_t at, std::uint64_t bytes) override {
    buffer_->read(at, landing_.subspan(at, bytes));
    return landing_.subspan(at, bytes);
  }

 private:
  cl::CommandQueue queue_;
  std::unique_ptr<Buffer> buffer_;
  std::vector<std::byte> pageable_;
  cl::Buffer pinned_;
  std::span<std::byte> landing_;
};

}  // namespace

OpenclBuffer::OpenclBuffer(cl::CommandQueue queue, cl::Buffer memory, std::uint64_t bytes)
    : queue_(std::move(queue)),
      memory_(std::move(memory)),
      bytes_(bytes),
      simulated_(queue_.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_VENDOR>() == "Oclgrind") {}

// After the host writes part of a buffer, Oclgrind takes all the rest of it to be uninitialised.
void OpenclBuffer::remind_simulator() {
  if (!simulated_) return;
  std::vector<std::byte> whole(bytes_);
  read(0, whole);
  check_opencl(queue_.enqueueWriteBuffer(memory_, CL_TRUE, 0, bytes_, whole.data()),
               "clEnqueueWriteBuffer");
}

void OpenclBuffer::fill(std::uint64_t at, std::uint64_t bytes, std::span<const std::byte> pattern) {
  check_opencl(clEnqueueFillBuffer(queue_(), memory_(), pattern.data(), pattern.size(), at, bytes,
                                   0, nullptr, nullptr),
               "clEnqueueFillBuffer");
  remind_simulator();
}

void OpenclBuffer::write(std::uint64_t at, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  check_opencl(queue_.enqueueWriteBuffer(memory_, CL_TRUE, at, bytes.size(), bytes.data()),
               "clEnqueueWriteBuffer");
  // A blocking write may return as soon as the driver has its own copy.
  check_opencl(queue_.finish(), "clFinish");
  remind_simulator();
}

void OpenclBuffer::read(std::uint64_t at, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  check_opencl(queue_.enqueueReadBuffer(memory_, CL_TRUE, at, bytes.size(), bytes.data()),
               "clEnqueueReadBuffer");
}

void OpenclBuffer::copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) {
  if (count == 0) return;
  check_opencl(queue_.enqueueCopyBuffer(memory_, memory_, from, to, count), "clEnqueueCopyBuffer");
  check_opencl(queue_.finish(), "clFinish");
  remind_simulator();
}

std::unique_ptr<Buffer> make_opencl_buffer(const cl::CommandQueue& queue, std::uint64_t bytes,
                                           bool in_huge_pages) {
  cl::Buffer memory = in_huge_pages && bytes >= kHugePage ? create_in_huge_pages(queue, bytes)
                                                          : create(queue, CL_MEM_READ_WRITE, bytes);
  return std::make_unique<OpenclBuffer>(queue, std::move(memory), bytes);
}

std::unique_ptr<Outbox> make_opencl_outbox(const cl::CommandQueue& queue,
                                           std::unique_ptr<Buffer> buffer, bool pinned) {
  return std::make_unique<OpenclOutbox>(queue, std::move(buffer), pinned);
}

}  // namespace rb
