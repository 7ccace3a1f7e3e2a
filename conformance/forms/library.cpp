// What C++ without exceptions adds to C, and a tour of its library's templates.

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <compare>
#include <complex>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

// Constructors and destructors of globals, of local statics and of thread-local variables.
struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name) { std::printf("make %s\n", name); }
    ~Noisy() { std::printf("drop %s\n", name); }
};
Noisy global("global");
thread_local Noisy per_thread("thread");

const char *once() {
    static Noisy local("static");
    return local.name;
}

// Virtual bases need thunks and tables of offsets.
struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
    int id = 7;
};
struct Named : virtual Shape {
    virtual std::string name() const { return "shape"; }
};
struct Scaled : virtual Shape {
    virtual Scaled *scale(double) = 0;
};
struct Square final : Named, Scaled {
    double side = 1.5;
    double area() const override { return side * side; }
    std::string name() const override { return "square of " + std::to_string(side); }
    Square *scale(double by) override { return side *= by, this; }
};

[[gnu::noinline]] void classes(std::shared_ptr<Scaled> shape, double (Shape::*measure)() const) {
    std::weak_ptr<Scaled> weak = shape;
    Shape *base = weak.lock()->scale(3);
    std::printf("%s: %g %d\n", dynamic_cast<Named *>(base)->name().c_str(), (base->*measure)(), base->id);
}

struct Version {
    int major;
    double weight;
    std::string tag;
    auto operator<=>(const Version &) const = default;
};

void containers() {
    std::mt19937_64 random(5);
    std::vector<Version> versions;
    std::map<std::string, long> ordered;
    std::unordered_map<unsigned, std::vector<bool>> hashed;
    for (int i = 0; i < 200; i++) {
        auto bits = random();
        char text[20];
        std::string tag(text, std::to_chars(text, text + 20, bits % 97, 16).ptr);
        versions.push_back({int(bits % 5), double(std::rotl(bits, 9) % 8) / 4, tag});
        ordered[tag] += std::popcount(bits) + std::countl_zero(bits);
        hashed[bits % 31].push_back(bits >> 63);
    }
    std::sort(versions.begin(), versions.end());
    auto add = [](long sum, auto &entry) { return sum * 31 % 1000003 + entry.second; };
    std::printf("%s %ld %zu\n", versions[100].tag.c_str(), std::accumulate(ordered.begin(), ordered.end(), 0L, add),
                hashed[3].size());
}

[[gnu::noinline]] std::optional<std::complex<double>> root(std::variant<int, double, std::string> value) {
    auto visit = []<class T>(const T &x) -> std::optional<std::complex<double>> {
        if constexpr (std::is_arithmetic_v<T>)
            return std::sqrt(std::complex<double>(x)) * std::complex<double>(1, 2);
        return {};
    };
    return std::visit(visit, value);
}

} // namespace

int main() {
    std::printf("%s", once());
    std::printf(" %s\n", once());
    std::puts(per_thread.name);
    classes(std::make_shared<Square>(), &Shape::area);
    containers();

    std::atomic<long> calls = 0;
    std::function<long(int)> fibonacci = [&](int n) { return calls++, n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); };
    std::ostringstream out;
    out << fibonacci(15) << ' ' << calls << ' ' << *root(-4) << *root(2.25) << root("no").has_value();
    out << ' ' << std::lerp(1.0f, 3.0f, 0.25f) << ' ' << std::gcd(calls.load() + 1, 987L) << ' ' << 1.0L / 3;
    std::puts(out.str().c_str());
}
