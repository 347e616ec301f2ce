// The element type that TYPE_F32 or its like names, and the types that its arithmetic is done in.

#define IS_INTEGER (TYPE_I32 || TYPE_U32 || TYPE_I64 || TYPE_U64)
#define IS_SIGNED (TYPE_I32 || TYPE_I64)
#define IS_COMPLEX (TYPE_C64 || TYPE_C128)
#define IS_64_BIT (TYPE_I64 || TYPE_U64 || TYPE_F64 || TYPE_C128 || IS_WIDENED)

//@ needs HAS_F64 || IS_INTEGER || !IS_64_BIT | the device has no f64

typedef u64 Index;

#if IS_64_BIT
typedef u64 Word;  // as wide as the arithmetic
typedef i64 Key;
#define SIGN_BIT ((Word)1 << 63)
#else
typedef u32 Word;  // as wide as the arithmetic
typedef i32 Key;
#define SIGN_BIT ((Word)1 << 31)
#endif

#if IS_INTEGER
typedef Word Number;  // unsigned, so that overflow wraps
#elif IS_64_BIT
typedef f64 Number;
#define FRACTION_BITS 52
#define INFINITY_BITS ((Word)0x7ff << 52)
#define bits_of bits_of_f64
#define number_of_bits f64_of_bits
#else
typedef f32 Number;
#define FRACTION_BITS 23
#define INFINITY_BITS ((Word)0xff << 23)
#define bits_of bits_of_f32
#define number_of_bits f32_of_bits
#endif

#if !IS_INTEGER
#define NAN_BITS (INFINITY_BITS | (Word)1 << (FRACTION_BITS - 1))
#endif

#if IS_COMPLEX
typedef struct {
  Number re;
  Number im;
} Element;
FUNC Number magnitude_of(Element x) { return fabs(x.re) + fabs(x.im); }
#else
#if TYPE_F16
typedef u16 Element;
FUNC Number value_of(Element x) { return f32_of_f16(x); }
#elif TYPE_BF16
typedef u16 Element;
FUNC Number value_of(Element x) { return f32_of_bits((u32)x << 16); }
#elif IS_WIDENED && TYPE_F32
typedef f32 Element;
FUNC Number value_of(Element x) { return x; }
#elif IS_WIDENED && TYPE_I32
typedef i32 Element;
FUNC Number value_of(Element x) { return (Number)(i64)x; }
#elif IS_WIDENED
typedef u32 Element;
FUNC Number value_of(Element x) { return x; }
#else
typedef Number Element;
FUNC Number value_of(Element x) { return x; }
#endif
#if !IS_INTEGER
FUNC Number magnitude_of(Element x) { return fabs(value_of(x)); }
#endif
#endif
