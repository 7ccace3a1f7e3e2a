#include <cstdio>
#include <string>
#include <vector>

namespace zoo {
enum class Diet : unsigned char { Plants = 1, Meat = 200 };

struct Named {
    std::string name;
    virtual ~Named() {}
    virtual int legs() const = 0;
};

struct Counted {
    static int total;
    static constexpr int most = -12;
    int number = ++total;
};
int Counted::total = 10;

class Animal : public Named, public virtual Counted {
    Diet diet;

  public:
    Animal(const char *called, Diet eats) : diet(eats) { name = called; }
    int legs() const override {
        int pairs = diet == Diet::Meat ? 2 : 1;
        return pairs * 2; // stop
    }
};

template <class T, int N> struct Row { T cells[N]; };
} // namespace zoo

using namespace zoo;

template <class T> static T larger(const T &a, T b) {
    T chosen = a < b ? b : a;
    return chosen; // stop
}

static std::string joined(std::string first, const Named &second) {
    std::string both = first + second.name;
    if (both.size() > 3) { // stop
        throw both.size();
    }
    return both;
}

int main() {
    Animal cat("cat", Diet::Meat);
    Named &named = cat;
    Row<short, 3> row = {{1, 2, 3}};
    int Counted::*member = &Counted::number;
    std::vector<int> legs{named.legs()};
    auto add = [&row, member](Counted &counted) { return row.cells[1] + counted.*member; };
    double most = larger<double>(add(cat), 2.5);
    try {
        joined("a ", cat);
    } catch (unsigned long size) {
        std::printf("%lu %g\n", size, most); // stop
    }
    return 0;
}
