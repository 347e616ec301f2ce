#pragma once

namespace rb {

// The first argument with which the program becomes its own worker.
inline constexpr const char* kWorkerArgument = "--worker";

// Answers the main process's requests until it goes away. Returns the exit status.
int serve();

}  // namespace rb
