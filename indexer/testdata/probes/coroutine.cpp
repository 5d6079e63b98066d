#include <coroutine>
#include <map>

struct Numbers {
	struct promise_type {
		int value;
		Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
		std::suspend_always initial_suspend() { return {}; }
		std::suspend_always final_suspend() noexcept { return {}; }
		std::suspend_always yield_value(int v) { value = v; return {}; }
		void return_void() {}
		void unhandled_exception() {}
	};
	std::coroutine_handle<promise_type> handle;
};

__attribute__((noinline)) Numbers gen(int n) {
	for (int i = 0; i < n; i++) co_yield i * i;
}

int main(int argc, char **) {
	std::map<int, int> seen;
	Numbers numbers = gen(argc * 10);
	for (numbers.handle(); !numbers.handle.done(); numbers.handle()) seen[numbers.handle.promise().value % 7]++;
	numbers.handle.destroy();
	return seen.size();
}
