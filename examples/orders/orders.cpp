// Finds a shop's best customers, and is slower than it should be.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>

struct Order {
  std::string customer, country;
  long cents;
};

std::vector<Order> make_orders(int count) {
  const char *countries[] = {"Brazil", "India", "Kenya", "Norway"};
  std::mt19937 random;
  std::vector<Order> orders;
  for (int i = 0; i < count; i++) {
    std::string customer = "customer number " + std::to_string(random() % 5000);
    orders.push_back({customer, countries[random() % 4], long(random() % 9999)});
  }
  return orders;
}

std::map<std::string, long> add_up(const std::vector<Order> &orders) {
  std::map<std::string, long> totals;
  for (const Order &order : orders)
    totals[order.country + "/" + order.customer] += order.cents;
  return totals;
}

long median(std::vector<Order> orders) {
  auto cheaper = [](Order a, Order b) { return a.cents < b.cents; };
  std::sort(orders.begin(), orders.end(), cheaper);
  return orders[orders.size() / 2].cents;
}

int main(int argc, char **argv) {
  auto orders = make_orders(argc > 1 ? std::atoi(argv[1]) : 500000);
  long typical = median(orders);
  for (const auto &[customer, cents] : add_up(orders))
    if (cents > 50 * typical)
      std::printf("%s: %ld\n", customer.c_str(), cents);
}
