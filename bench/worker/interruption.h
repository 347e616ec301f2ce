#pragma once

namespace rb {

// Thrown out of a wait for the worker once SIGINT, SIGTERM or SIGHUP has arrived.
struct Interrupted {
  int signal;
};

// From now on those signals do not end the process, so that it can first save its results.
void defer_interruptions();
void throw_if_interrupted();

// Ends the process as the signal would have, so that a calling shell stops too.
[[noreturn]] void die_of(const Interrupted& interruption);

}  // namespace rb
