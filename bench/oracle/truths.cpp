// Each thread takes some outputs, and reads their elements a tile at a time, so that they stay in
// its cache. Outputs too long for one thread are left until last, and then shared by all.

#include "oracle/truths.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <vector>

#include "inputs/parallel.h"
#include "oracle/transpose.h"

namespace rb {
namespace {

constexpr std::uint64_t kTileElements = 1 << 17;
constexpr std::uint64_t kTileOutputs = 2048;
// Narrower strips of a matrix would be read in pieces too small.
constexpr std::uint64_t kStripColumns = 64;

// Outputs that lie side by side in one matrix. A row or a segment is a strip of one.
struct Strip {
  std::uint64_t first_output;
  std::uint64_t outputs;
  std::uint64_t start;  // of its first element
  std::uint64_t length;
};

// The elements of some outputs, one output after another.
class Tile {
 public:
  Tile(const Sources& sources, std::uint64_t width)
      : arrays_{sources.x.get(), sources.y.get()},
        bytes_(info(sources.x->type()).bytes),
        width_(width) {}

  void clear() { count_ = 0; }

  // Appends `rows` elements of each of a strip's outputs, from their element `first` on.
  void read(const Strip& strip, std::uint64_t first, std::uint64_t rows) {
    const std::size_t size = rows * strip.outputs * bytes_;
    for (std::size_t k = 0; k < 2 && arrays_[k] != nullptr && size > 0; ++k) {
      const auto to = room_in(stores_[k], count_ * bytes_ + size).last(size);
      const auto as_stored = strip.outputs == 1 ? to : room_in(spare_, size);
      const std::size_t piece = strip.outputs == width_ ? size : strip.outputs * bytes_;
      for (std::size_t row = 0; row * piece < size; ++row)
        arrays_[k]->read(strip.start + (first + row) * width_,
                         as_stored.subspan(row * piece, piece));
      if (strip.outputs > 1) transpose(bytes_, as_stored.data(), to.data(), rows, strip.outputs);
    }
    count_ += rows * strip.outputs;
  }

  // Of x or of y; nothing if there is no such array.
  [[nodiscard]] Oracle::Elements elements(int array, std::size_t first, std::size_t count) const {
    if (arrays_[array] == nullptr) return {};
    return std::span(stores_[array]).subspan(first * bytes_, count * bytes_);
  }
  [[nodiscard]] Oracle::Elements all(int array) const { return elements(array, 0, count_); }

 private:
  std::array<const Source*, 2> arrays_;
  std::size_t bytes_;
  std::uint64_t width_;
  std::size_t count_ = 0;
  std::array<std::vector<std::byte>, 2> stores_;
  std::vector<std::byte> spare_;
};

class Solver {
  using Oracles = std::vector<std::unique_ptr<Oracle>>;  // one for each output of a strip

  struct Desk {  // one thread's memory
    Tile tile;
    std::vector<Expected> truths;
  };

 public:
  Solver(const Problem& problem, const Partition& partition, const Sources& sources,
         const TruthVisitor& visit)
      : problem_(problem),
        partition_(partition),
        visit_(visit),
        oracle_(new_oracle()),
        desks_(problem.n() + problem.outputs() < kChunk ? 1 : default_threads(),
               {Tile(sources, partition.width())}),
        most_for_a_thread_(std::max(kTileElements, problem.n() / (8 * desks_.size()))) {}

  void run() {
    const std::uint64_t count = problem_.outputs();
    const bool columns = partition_.width() > 1;
    const std::uint64_t usual_length = std::max<std::uint64_t>(problem_.n() / count, 1);
    const std::uint64_t share =
        std::clamp(kTileElements / usual_length, columns ? kStripColumns : 1, kTileOutputs);
    in_parallel(ceil_div(count, share), [&](std::size_t k, Desk& desk) {
      const std::uint64_t from = k * share;
      const std::uint64_t outputs = std::min(share, count - from);
      columns ? solve_columns(from, outputs, desk) : solve_runs(from, outputs, desk);
    });
    for (const Strip& strip : left_) solve_together(strip);
  }

 private:
  [[nodiscard]] std::unique_ptr<Oracle> new_oracle() const {
    return make_oracle(problem_.op, problem_.type, problem_.ddof);
  }

  // Reading a file may throw.
  void in_parallel(std::size_t count, const std::function<void(std::size_t, Desk&)>& work) {
    std::exception_ptr failure;
    parallel_for(count, static_cast<unsigned>(desks_.size()), [&](std::size_t k, unsigned thread) {
      try {
        work(k, desks_[thread]);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  void solve_runs(std::uint64_t first, std::uint64_t count, Desk& desk) {
    const auto cuts = partition_.cuts(first, count);
    for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
      while (end < count && cuts[end + 1] - cuts[end] <= kChunk &&
             cuts[end + 1] - cuts[begin] <= kTileElements) {
        ++end;
      }
      const bool is_long = end == begin;
      if (is_long) ++end;
      const Strip run{first + begin, 1, cuts[begin], cuts[end] - cuts[begin]};
      if (is_long) {
        solve_long(run, desk);
        continue;
      }
      desk.tile.clear();
      desk.tile.read(run, 0, run.length);
      solve_tile(first + begin, std::span(cuts).subspan(begin, end - begin + 1), desk);
    }
  }

  void solve_columns(std::uint64_t first, std::uint64_t count, Desk& desk) {
    const std::uint64_t width = partition_.width();
    const std::uint64_t length = partition_.longest();
    const bool is_long = length * kStripColumns > kTileElements;
    desk.tile.clear();
    for (std::uint64_t output = first; output < first + count;) {
      const Strip strip{output, std::min(width - output % width, first + count - output),
                        partition_.start_of(output), length};
      is_long ? solve_long(strip, desk) : desk.tile.read(strip, 0, length);
      output += strip.outputs;
    }
    if (is_long) return;
    std::vector<std::uint64_t> cuts(count + 1);
    for (std::size_t k = 0; k <= count; ++k) cuts[k] = k * length;
    solve_tile(first, cuts, desk);
  }

  void solve_tile(std::uint64_t first, std::span<const std::uint64_t> cuts, Desk& desk) const {
    desk.truths.resize(cuts.size() - 1);
    oracle_->solve(desk.tile.all(0), desk.tile.all(1), cuts, desk.truths);
    visit_(first, desk.truths);
  }

  void solve_long(const Strip& strip, Desk& desk) {
    // A thread's share of a stack of narrow matrices is several strips.
    const std::uint64_t share = partition_.width() > 1 ? kStripColumns : 1;
    if (strip.length * share <= most_for_a_thread_ ||
        strip.length * strip.outputs <= kTileElements) {
      return report(strip, take_in(strip, 0, strip.length, desk.tile));
    }
    const std::scoped_lock lock(mutex_);
    left_.push_back(strip);
  }

  void solve_together(const Strip& strip) {
    const std::uint64_t count =
        std::min<std::uint64_t>(64, ceil_div(strip.length * strip.outputs, kTileElements));
    std::vector<Oracles> bands(count);
    in_parallel(count, [&](std::size_t k, Desk& desk) {
      bands[k] =
          take_in(strip, strip.length * k / count, strip.length * (k + 1) / count, desk.tile);
    });
    for (std::size_t band = 1; band < count; ++band) {
      for (std::size_t k = 0; k < strip.outputs; ++k) bands[0][k]->merge(*bands[band][k]);
    }
    report(strip, bands[0]);
  }

  [[nodiscard]] Oracles take_in(const Strip& strip, std::uint64_t begin, std::uint64_t end,
                                Tile& tile) const {
    Oracles oracles(strip.outputs);
    for (auto& oracle : oracles) oracle = new_oracle();
    const std::uint64_t step = std::min<std::uint64_t>(kChunk, kTileElements / strip.outputs);
    for (; begin < end; begin += step) {
      const std::uint64_t rows = std::min(step, end - begin);
      tile.clear();
      tile.read(strip, begin, rows);
      for (std::size_t k = 0; k < strip.outputs; ++k)
        oracles[k]->add(tile.elements(0, k * rows, rows), tile.elements(1, k * rows, rows));
    }
    return oracles;
  }

  void report(const Strip& strip, const Oracles& oracles) const {
    std::vector<Expected> truths;
    truths.reserve(oracles.size());
    for (const auto& oracle : oracles) truths.push_back(oracle->finish());
    visit_(strip.first_output, truths);
  }

  const Problem& problem_;
  const Partition& partition_;
  const TruthVisitor& visit_;
  std::unique_ptr<Oracle> oracle_;
  std::vector<Desk> desks_;
  std::uint64_t most_for_a_thread_;  // elements
  std::mutex mutex_;
  std::vector<Strip> left_;
};

}  // namespace

void for_each_truth(const Problem& problem, const Partition& partition, const Sources& sources,
                    const TruthVisitor& visit) {
  if (problem.outputs() > 0) Solver(problem, partition, sources, visit).run();
}

}  // namespace rb
