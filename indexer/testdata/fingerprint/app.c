// MOVED adds code and data, which shifts all the rest. CHANGED makes one small
// change to each function named changed_*, and none to those named same_*.
#ifdef CHANGED
#define EDIT(before, after) after
#else
#define EDIT(before, after) before
#endif
#define KEEP __attribute__((noipa, noinline))

#ifdef MOVED
char added_space[20000] = {0};
int added_variable = 5;
const char *added_text(void) { return "a string that comes first"; }
double added_number(double x) { return x * 9.75 + added_variable; }
__attribute__((cold)) int added_cold_code(int n) { return added_variable * n; }
int added_code(int n) {
	static int calls;
	__asm__(".fill 50, 4, 0");
	return calls += n + added_space[n];
}
#endif

int left, right, table[100];
extern int elsewhere;
void outside(void), outside_too(void);
static const int squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
static const int primes[] = {2, 3, 5, 7, 11, 13, 17, EDIT(19, 23)};

KEEP int same_one(int n) { return left += n; }
KEEP int same_two(int n) { return right ^= n; }
KEEP void same_print(const char *text) { left = *text; }
KEEP __attribute__((cold)) void same_fail(int n) { right = n; }
static int (*const handlers[])(int) = {same_one, same_two, same_one};

#define SWITCH(a, b) \
	switch (n) { \
	case 0: return same_one(3) + 1; \
	case 1: case a: return same_two(5) * 3; \
	case 2: case b: return left - right; \
	case 3: left = 9; break; \
	case 4: right = 7; return 4; \
	case 5: return same_one(right) ^ 5; \
	} \
	return 0

int same_calls(int n) { return same_one(n) + same_two(n); }
int same_tail_call(int n) { return same_two(n + 1); }
int same_recursion(int n) { return n < 2 ? left : same_recursion(n - 1) * same_recursion(n - 2); }
int same_array(int n) { return table[n] + squares[n]; }
int same_handler(int n) { return handlers[n](n) + 1; }
void *same_address(void) { return left ? (void *)same_one : &table[7]; }
void same_string(void) { same_print("hello"), same_print(""); }
double same_double(double x) { return x * 2.7 + 0.3; }
float same_float(float x) { return x * 1.3f; }
long same_round_number(long n) { return n ? 0x400000 : 0x200000; }
int same_switch(int n) { SWITCH(8, 7); }
int same_static(void) { static int calls; return ++calls; }
int same_loop(int n) {
	for (int i = 0; i < n; i++) table[i] = same_one(right);
	return left;
}
int same_with_cold_part(int n) {
	if (same_one(n) == 3) same_fail(n), same_fail(left);
	return same_two(n) + 1;
}

int changed_constant(int n) { return n + EDIT(1000, 1001); }
int changed_operator(int a, int b) { return a EDIT(&, |) b; }
int changed_register(int a, int b, int c) { return a ^ EDIT(b, c); }
int changed_callee(int n) { return EDIT(same_one, same_two)(n) + 1; }
int changed_tail_callee(int n) { return EDIT(same_one, same_two)(n); }
int changed_variable(void) { return EDIT(left, right); }
int changed_element(void) { return table[EDIT(3, 4)]; }
int changed_field(int *p) { return p[EDIT(300, 301)] + left; }
void *changed_address(void) { return EDIT(same_one, same_two); }
void changed_string(void) { same_print(EDIT("the same start, one end", "the same start, another")); }
double changed_double(double x) { return x * EDIT(1.1, 1.2); }
int changed_named_constant(int n) { return primes[n]; }
int changed_jump_table(int n) { SWITCH(EDIT(6, 7), EDIT(7, 6)); }
void changed_branch_target(void) {
#ifdef __aarch64__
	__asm__("cbz x0, " EDIT("1f", "2f") "\n1: nop\n2: nop");
#else
	__asm__("jz " EDIT("1f", "2f") "\n1: nop\n2: nop");
#endif
}

// In a binary with fixed addresses, these numbers may look like some of them.
int doubtful_constant(void) { return EDIT(2098001, 2098002); }

#ifdef SHARED
int same_imports(void) { outside(); return elsewhere; }
int changed_import(void) { EDIT(outside, outside_too)(); return 1; }
#endif
