#pragma once

namespace rb {

// Under OMP_PROC_BIND, OpenMP ties the first thread to one CPU before main() begins. The worker
// and every driver's and library's threads would inherit that. This gives it all of OpenMP's
// places.
void unbind_first_thread();

}  // namespace rb
