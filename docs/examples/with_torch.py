# torchrun --nproc-per-node 4 with_torch.py
import torch
import torch.distributed as dist

import reducebench as rb

dist.init_process_group("gloo")  # or "nccl", with the shard on a GPU
whole = torch.randn(100_000, generator=torch.Generator().manual_seed(0))
shard = whole.tensor_split(dist.get_world_size())[dist.get_rank()]

total = rb.partial(shard, "norm")
dist.all_reduce(total)
if dist.get_rank() == 0:
    print(rb.finish(total, "norm", shard.dtype).item())  # the bits of rb.norm(whole)
dist.destroy_process_group()
