#pragma once

#include <functional>

#include "functions/interpreter.h"
#include "worker/messages.h"

namespace rb {

using Answerer = std::function<Reply(const Request&)>;

// Answers requests in this process, and loads drivers to do so. After a Failure it is unusable.
Answerer new_server(Heartbeat& heartbeat, UserCode code, const Interpreter* interpreter);

// Answers the main process's requests until it goes away. Returns the exit status.
int serve(const Interpreter* interpreter = nullptr);

}  // namespace rb
