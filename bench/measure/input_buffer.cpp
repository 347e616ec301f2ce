#include "measure/input_buffer.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "machine/stopwatch.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// Small enough to stay in a cache between being made, checked and uploaded.
constexpr std::uint64_t kPieceBytes = 4 << 20;

}  // namespace

void InputBuffer::reserve(std::uint64_t bytes) {
  if (buffer_.bytes >= bytes) return;
  buffer_ = {};
  const DeviceInfo& device = device_->info();
  if (const auto reason = why_no_room(device, bytes)) throw OutOfMemory(*reason);
  // The kernel would promise the memory now, and kill the process when it is touched.
  if (device.shares_host_memory() && bytes > available_memory() / 10 * 9) {
    throw OutOfMemory(fmt::format("the input needs {} and the host has {} free",
                                  format_bytes(bytes), format_bytes(available_memory())));
  }
  heartbeat_.announce(Heartbeat::Phase::loading);
  buffer_ = device_->allocate(bytes);
}

double InputBuffer::load(const Problem& problem, const Sources& sources, const Observer& observe) {
  if (problem.form() == Form::general && problem.n() > 0)
    throw Unsupported("the suite lays out only whole arrays, rows, columns and segments");
  problem_ = problem;
  layout_ = InputLayout(problem);
  copy_ = 0;
  reserve(layout_.total_bytes());
  heartbeat_.announce(Heartbeat::Phase::loading);

  const std::uint64_t element = info(problem.type).bytes;
  const std::uint64_t x_start = layout_.start_of(0) + layout_.before_x;
  const std::uint64_t y_start = x_start + layout_.array_bytes;
  const std::uint64_t first_byte = problem.offset() * element;
  const std::uint64_t solid_end = first_byte + (problem.stride() == 1 ? problem.n() * element : 0);
  const std::uint64_t framed_start = layout_.start_of(0) + layout_.offsets_bytes;
  poison(0, framed_start);
  poison(framed_start + layout_.framed_bytes, x_start + first_byte);
  if (sources.y) poison(x_start + solid_end, y_start + first_byte);
  poison((sources.y ? y_start : x_start) + solid_end, layout_.total_bytes());
  if (!problem.is_whole()) device_->fill(first_copy().framed, kPoison);

  const Stopwatch uploading_offsets;
  if (sources.offsets) upload_offsets(*sources.offsets);
  double upload_seconds = sources.offsets ? uploading_offsets.seconds() : 0;
  for (std::uint64_t first = 0; first < problem.n(); first += kPieceBytes / element) {
    heartbeat_.announce(Heartbeat::Phase::loading);
    const std::uint64_t bytes = std::min(kPieceBytes, (problem.n() - first) * element);
    const auto x = room_in(x_, bytes);
    const auto y = room_in(y_, sources.y ? bytes : 0);
    sources.x->read(first, x);
    if (sources.y) sources.y->read(first, y);
    if (observe) observe(x, y);
    const Stopwatch uploading;
    upload(x_start, first, x);
    upload(y_start, first, y);
    upload_seconds += uploading.seconds();
  }
  return upload_seconds;
}

void InputBuffer::plant(std::uint64_t index, const Source& elements) {
  const std::uint64_t element = info(problem_.type).bytes;
  for (std::uint64_t first = 0; first < elements.size(); first += kPieceBytes / element) {
    const auto piece = room_in(x_, std::min(kPieceBytes, (elements.size() - first) * element));
    elements.read(first, piece);
    upload(layout_.start_of(0) + layout_.before_x, index + first, piece);
  }
}

void InputBuffer::upload(std::uint64_t array_start, std::uint64_t first, Piece elements) {
  const std::uint64_t element = info(problem_.type).bytes;
  const std::uint64_t step = problem_.stride() * element;
  std::uint64_t at = array_start + problem_.offset() * element + first * step;
  if (problem_.stride() == 1) {
    if (!elements.empty()) write(at, elements);
    return;
  }
  while (!elements.empty()) {
    const std::uint64_t count = std::min(ceil_div(kPieceBytes, step), elements.size() / element);
    const auto spread = room_in(staging_, (count - 1) * step + element);
    fill_with_poison(problem_.op, problem_.type, spread);
    for (std::uint64_t k = 0; k < count; ++k) {
      std::ranges::copy(elements.subspan(k * element, element), &spread[k * step]);
    }
    write(at, spread);
    at += count * step;
    elements = elements.subspan(count * element);
  }
}

void InputBuffer::upload_offsets(const Source& offsets) {
  const std::uint64_t width = info(offsets.type()).bytes;
  for (std::uint64_t at = 0; at < problem_.offsets_bytes(); at += kPieceBytes) {
    const auto piece = room_in(x_, std::min(kPieceBytes, problem_.offsets_bytes() - at));
    offsets.read(at / width, piece);
    write(layout_.start_of(0) + at, piece);
  }
}

void InputBuffer::write(std::uint64_t at, Piece bytes) {
  device_->write(part_of(buffer_, at, bytes.size()), bytes.data());
}

void InputBuffer::poison(std::uint64_t from, std::uint64_t to) {
  if (from == to) return;
  const auto piece = room_in(staging_, std::min(to - from, kPieceBytes));
  fill_with_poison(problem_.op, problem_.type, piece);
  write(from, piece);
  repeat(from, piece.size(), to - from);
}

void InputBuffer::repeat(std::uint64_t start, std::uint64_t filled, std::uint64_t total) {
  for (; filled < total; filled *= 2) {
    const std::uint64_t count = std::min(filled, total - filled);
    device_->copy(part_of(buffer_, start, count), part_of(buffer_, start + filled, count));
  }
}

void InputBuffer::replicate(std::uint64_t span_bytes) {
  heartbeat_.announce(Heartbeat::Phase::loading);
  layout_ = InputLayout(problem_, span_bytes);
  repeat(layout_.start_of(0), layout_.copy_bytes, layout_.copies * layout_.copy_bytes);
  poison(layout_.start_of(layout_.copies), layout_.total_bytes());
  // A hop near the golden section of the ring, with no factor in common with it, visits all.
  hop_ = layout_.copies * 618 / 1000;
  while (std::gcd(hop_, layout_.copies) != 1) ++hop_;
}

Input InputBuffer::next_copy() {
  copy_ = (copy_ + hop_) % layout_.copies;
  return input_at(copy_);
}

Input InputBuffer::input_at(std::uint64_t copy) const {
  const std::uint64_t bytes = std::max(problem_.extent(), 1UL) * info(problem_.type).bytes;
  const std::uint64_t start = layout_.start_of(copy);
  const std::uint64_t y = start + layout_.copy_bytes - layout_.array_bytes;
  Input input{part_of(buffer_, start + layout_.before_x, bytes), part_of(buffer_, y, bytes)};
  if (layout_.before_x == 0) return input;
  input.offsets = part_of(buffer_, start, problem_.offsets_bytes());
  input.framed = part_of(buffer_, start + layout_.offsets_bytes, layout_.framed_bytes);
  input.out = part_of(input.framed, layout_.margin_bytes, problem_.output_bytes());
  return input;
}

}  // namespace rb
