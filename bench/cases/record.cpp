#include "cases/record.h"

#include <utility>

namespace rb {

void Outcome::drop(Status why, std::string sentence, Reason code) {
  status = why;
  reason = std::move(sentence);
  reason_code = code;
  seconds = device_seconds = std::nullopt;
  repetitions.clear();
}

bool Record::fails() const {
  return outcome.status == Status::error || (outcome.status == Status::wrong && !spec.peer);
}

}  // namespace rb
