// Every item writes its term to an array; the host reads the array back and folds it in order.
//
// Bottleneck: the transfer and the host's one serial loop. Nothing is reduced on the device, and
// so nothing can race.
#include "lib/group_size.h"
#include "lib/reduction.h"

//@ pass reduce | max(1, ceil_div(n, GROUP_SIZE)) | GROUP_SIZE
//@ partials n
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  if (item_id() < n) ((GLOBAL Acc*)out)[item_id()] = fetch(in, item_id());
}
