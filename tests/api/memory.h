// A caller's memory on any back end, made with the vendor's own calls.
#pragma once

#include <CL/cl.h>
#include <reducebench/plan.h>

#include <cstring>
#include <memory>
#include <vector>

#ifdef RB_HAS_CUDA
#include <cuda_runtime.h>
#endif

namespace reducebench::test {

template <class T>
class Memory {
 public:
  Memory(const Queue& queue, std::vector<T> elements) : queue_(queue), host_(std::move(elements)) {
    if (cl_command_queue commands = queue.opencl_queue()) {
      cl_context context = nullptr;
      clGetCommandQueueInfo(commands, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
      opencl_ = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes(), host_.data(), nullptr),
                 clReleaseMemObject};
    }
#ifdef RB_HAS_CUDA
    if (T* address = nullptr; queue.cuda_stream() != nullptr) {
      cudaMalloc(&address, bytes());
      cudaMemcpyAsync(address, host_.data(), bytes(), cudaMemcpyDefault, queue.cuda_stream());
      cuda_ = {address, cudaFree};
    }
#endif
  }

  ArrayView view(std::size_t first, std::size_t count) {
    if (opencl_) return ArrayView::opencl<T>(opencl_.get(), count, first);
    if (cuda_) return ArrayView::cuda(cuda_.get() + first, count);
    return std::span(host_).subspan(first, count);
  }
  ArrayView view() { return view(0, host_.size()); }

  const std::vector<T>& read() {
    queue_.wait();
    if (opencl_) {
      clEnqueueReadBuffer(queue_.opencl_queue(), opencl_.get(), CL_TRUE, 0, bytes(), host_.data(),
                          0, nullptr, nullptr);
    }
#ifdef RB_HAS_CUDA
    if (cuda_) cudaMemcpy(host_.data(), cuda_.get(), bytes(), cudaMemcpyDefault);
#endif
    return host_;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return host_.size() * sizeof(T); }

  Queue queue_;
  std::vector<T> host_;
  std::shared_ptr<_cl_mem> opencl_;
  std::shared_ptr<T> cuda_;
};

}  // namespace reducebench::test
