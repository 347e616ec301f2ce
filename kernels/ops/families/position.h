// Where the largest key is. Ties are settled by position, so the order of combining is free.

typedef struct {
  Index place;  // the index plus one; 0 for no element
  i64 key;
} Acc;
typedef i64 Answer;

// Larger for the place that wins a tie, and 0 for no element.
#ifdef LAST_TIE_WINS
FUNC Index precedence(Acc a) { return last_tie_wins((Key)a.key) ? a.place : 0 - a.place; }
#else
FUNC Index precedence(Acc a) { return 0 - a.place; }
#endif

FUNC bool holds_key(Element x, Acc a) { return merge_equals(key_of(x)) == (Key)a.key; }

FUNC bool beats(Acc a, Acc b) {
  return (Key)a.key > (Key)b.key || ((Key)a.key == (Key)b.key && precedence(a) > precedence(b));
}

#define HAS_QUICK_FORM 1

// The quick form finds only a run's largest key. The run's start stands in for the place until the
// one run that won is searched.
typedef Key Quick;

FUNC Quick quick_identity(void) { return (Key)SIGN_BIT; }
FUNC Quick quick_lift(Element x, Element y) { return key_of(x); }
FUNC Quick quick_combine(Quick a, Quick b) { return a > b ? a : b; }

FUNC Acc widen(Quick q, Index first) {
  const Acc best = {first + 1, merge_equals(q)};
  return best;
}

FUNC Acc identity(void) {
  const Acc none = {0, (Key)SIGN_BIT};
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) { return widen(key_of(x), i); }

FUNC Acc combine(Acc a, Acc b) {
  const bool first = beats(a, b);
  const Acc best = {first ? a.place : b.place, first ? (Key)a.key : (Key)b.key};
  return best;
}

FUNC Answer finish(Acc a) { return (Answer)a.place - 1 + FIRST_INDEX; }
