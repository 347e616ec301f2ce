#pragma once

namespace rb {

// Waits, but not for long, until no other thread of this process is running. Idle thread pools
// spin for a while before they sleep, and would slow whatever is timed next.
void wait_until_idle();

}  // namespace rb
