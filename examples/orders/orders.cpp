// Sums up a shop's orders, and is slower than it should be.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <vector>

using std::map, std::string, std::vector;

struct Order {
  string customer, country;
  long cents;
};

map<string, long> add_up(const vector<Order> &orders) {
  map<string, long> totals;
  for (const Order &order : orders)
    totals[order.country + "/" + order.customer] += order.cents;
  return totals;
}

size_t count_customers(const vector<Order> &orders) {
  vector<string> names;
  for (const Order &order : orders)
    names.push_back(order.customer);
  std::sort(names.begin(), names.end());
  return std::unique(names.begin(), names.end()) - names.begin();
}

vector<Order> make_orders(int count) {
  const char *countries[] = {"Brazil", "India", "Kenya", "Norway"};
  std::mt19937 random;
  vector<Order> orders(count);
  std::generate(orders.begin(), orders.end(), [&] {
    string customer = "customer number " + std::to_string(random() % 200);
    return Order{customer, countries[random() % 4], long(random() % 9999)};
  });
  return orders;
}

int main(int argc, char **argv) {
  auto orders = make_orders(argc > 1 ? std::stoi(argv[1]) : 1000000);
  std::printf("%zu orders\n", orders.size());
  std::printf("%zu accounts\n", add_up(orders).size());
  std::printf("%zu customers\n", count_customers(orders));
}
