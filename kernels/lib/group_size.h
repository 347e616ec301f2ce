//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 64 128 256 512 1024 | items in a work-group
