#pragma once

#define ACC_WORDS (sizeof(Acc) / 4)

// An accumulator as 32-bit words, for instructions that move nothing larger.
typedef union {
  Acc acc;
  u32 words[ACC_WORDS];
} AccWords;
