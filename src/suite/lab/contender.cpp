#include "suite/lab/contender.h"

#include <utility>

#include "core/error.h"
#include "suite/stopwatch.h"

namespace rb {

Contender::Contender(const Strategy& strategy, const Params& params, const Problem& problem,
                     Arena& arena, int place)
    : arena_(&arena), rules_(strategy.info().rules), place_(place) {
  arena.heartbeat().announce(Heartbeat::Phase::preparing, place);
  outcome.params = params;
  try {
    const auto refusal = strategy.refusal(problem, arena.device().info(), params);
    Prepared prepared = refusal ? *refusal : strategy.prepare(problem, arena.device(), params);
    if (const Skip* skip = std::get_if<Skip>(&prepared)) {
      outcome.drop(Status::skipped, skip->reason, skip->code);
      return;
    }
    reducer_ = std::move(std::get<std::unique_ptr<Reducer>>(prepared));
    outcome.params = reducer_->params;
    outcome.notes = reducer_->notes;
  } catch (const OutOfMemory& failure) {
    outcome.drop(Status::skipped, failure.what(), "memory");
  } catch (const BuildError& failure) {
    outcome.drop(Status::error, failure.what(), "build");
  }
}

void Contender::arm(const Input& input) {
  const bool first = !std::exchange(called_, true);
  arena_->heartbeat().announce(first ? Heartbeat::Phase::first_call : Heartbeat::Phase::calling,
                               place_);
  reducer_->arm(input);
}

Call Contender::call(const Input& input) {
  arm(input);
  const Stopwatch stopwatch;
  reducer_->enqueue(input);
  const Result result = reducer_->result();
  last_seconds_ = stopwatch.seconds();
  return {result.front(), last_seconds_};
}

std::pair<Value, std::optional<double>> Contender::call_on_device_clock(const Input& input) {
  arm(input);
  const auto seconds = arena_->device().time_on_device([&] { reducer_->enqueue(input); });
  return {reducer_->result().front(), seconds};
}

}  // namespace rb
