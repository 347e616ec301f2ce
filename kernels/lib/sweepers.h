// The groups that share the input: all of them, unless the strategy keeps one for something else.
#ifndef sweeper_count
#define sweeper_id() group_id()
#define sweeper_count() group_count()
#endif
