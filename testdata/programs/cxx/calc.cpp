// A recursive evaluator: a jump table, and exceptions that pass through frames with clean-ups.
#include "program.h"

namespace calc {
namespace {

class Nesting {
public:
  explicit Nesting(int &depth) : depth(depth) {
    if (++depth > 100)
      fail("the expression is too deep");
  }
  ~Nesting() { depth--; }

private:
  int &depth;
};

NOINLINE long divide(long left, long right) {
  if (right == 0)
    throw std::domain_error("division by zero");
  return left / right;
}

NOINLINE long apply(char op, long left, long right) {
  switch (op) {
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  case '/':
    return divide(left, right);
  case '%':
    return left - divide(left, right) * right;
  case '&':
    return left & right;
  case ',':
    return right;
  case '|':
    return left | right;
  default:
    throw Error(std::string("unknown operator ") + op);
  }
}

class Parser {
public:
  explicit Parser(const std::string &source) : words(text::split(source)) {}

  NOINLINE long term() {
    Nesting nesting(depth);
    const std::string &word = take();
    if (word != "(")
      return std::stol(word);
    long left = term();
    char op = take().front();
    long right = term();
    if (take() != ")")
      throw Error("expected a closing bracket");
    return apply(op, left, right);
  }

private:
  const std::string &take() { return words.at(next++); }

  std::vector<std::string> words;
  size_t next = 0;
  int depth = 0;
};

} // namespace

long evaluate(const std::string &source) {
  Parser parser(source);
  return parser.term();
}

} // namespace calc
