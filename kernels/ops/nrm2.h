// The Euclidean norm, in which no square underflows or overflows.
//@ types reals complexes

#if IS_64_BIT
#define SMALL 0x1p-480
#define LARGE 0x1p480
#define SCALE_UP 0x1p600
#define SCALE_DOWN 0x1p-600
#else
#define SMALL 0x1p-50f
#define LARGE 0x1p40f
#define SCALE_UP 0x1p88f
#define SCALE_DOWN 0x1p-88f
#endif

#ifdef WIDE_TOTAL
typedef f64 Total;
#else
typedef Number Total;
#endif

// Blue's method: elements below SMALL or above LARGE are scaled by a power of two, and summed
// apart. Each range's squares then stay normal, with room to add 2^44 of them.
typedef struct {
  Total small;
  Total medium;
  Total large;
} Acc;
typedef Number Answer;

FUNC Acc identity(void) {
  const Acc none = {0, 0, 0};
  return none;
}

FUNC Acc combine(Acc a, Acc b) {
  const Acc both = {a.small + b.small, a.medium + b.medium, a.large + b.large};
  return both;
}

FUNC Acc scaled_square(Number x) {
  Acc square = identity();
  if (fabs(x) < SMALL) {
    square.small = (x * SCALE_UP) * (x * SCALE_UP);
  } else if (fabs(x) <= LARGE) {
    square.medium = x * x;
  } else {  // NaN too
    square.large = (x * SCALE_DOWN) * (x * SCALE_DOWN);
  }
  return square;
}

FUNC Acc lift(Element x, Element y, Index i) {
#if IS_COMPLEX
  return combine(scaled_square(x.re), scaled_square(x.im));
#else
  return scaled_square(value_of(x));
#endif
}

FUNC Answer finish(Acc a) {
  if (a.large != 0) return sqrt(a.large + a.medium * SCALE_DOWN * SCALE_DOWN) * SCALE_UP;
  if (a.medium != 0) return sqrt(a.medium + a.small * SCALE_DOWN * SCALE_DOWN);
  return sqrt(a.small) * SCALE_DOWN;
}

#define HAS_QUICK_FORM 1
#define QUICK_CAN_FAIL

// The quick form sums plain squares, and is sound where their total shows that none was lost.
typedef Number Quick;

FUNC Quick quick_identity(void) { return 0; }
FUNC Quick quick_combine(Quick a, Quick b) { return a + b; }
FUNC Quick quick_lift(Element x, Element y) {
#if IS_COMPLEX
  return x.re * x.re + x.im * x.im;
#else
  return value_of(x) * value_of(x);
#endif
}

FUNC bool is_sound(Quick q) { return q >= SMALL * SMALL * 0x1p16f && q <= LARGE * LARGE; }

FUNC Acc widen(Quick q, Index first) {
  const Acc square = {0, q, 0};
  return square;
}
