// Builds a document with nlohmann's JSON library, takes it through its formats, and patches it.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

using nlohmann::json;

namespace {

uint32_t random_below(uint32_t limit) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

std::string word() {
    std::string text(2 + random_below(12), ' ');
    for (char &letter : text) letter = "abcdefghijklmnopqrstuvw \"\n"[random_below(26)];
    return text;
}

json value(int depth) {
    switch (random_below(depth == 0 ? 4 : 7)) {
    case 0: return int64_t{random_below(2000000)} - 1000000;
    case 1: return random_below(1000000) / 64.0;
    case 2: return word();
    case 3: return random_below(2) == 0;
    case 4: {
        json list = json::array();
        for (uint32_t left = random_below(12); left > 0; left--) list.push_back(value(depth - 1));
        return list;
    }
    default: {
        json object = json::object();
        for (uint32_t left = random_below(9); left > 0; left--) {
            std::string key = word();
            object[key] = value(depth - 1);
        }
        return object;
    }
    }
}

template <class Bytes> void print(const char *name, const Bytes &bytes) {
    uint32_t hash = 0;
    for (unsigned char byte : bytes) hash = hash * 31 + byte;
    std::printf("%s: %zu bytes, %08x\n", name, bytes.size(), hash);
}

} // namespace

int main() {
    json document = json::array();
    for (int i = 0; i < 500; i++) document.push_back(value(4));
    for (int indent : {-1, 2}) {
        std::string text = document.dump(indent);
        print("text", text);
        std::printf("same: %d\n", json::parse(text) == document);
    }
    std::vector<uint8_t> packed = json::to_cbor(document);
    print("cbor", packed);
    json sorted = json::from_cbor(packed);
    std::sort(sorted.begin(), sorted.end());
    print("sorted", sorted.dump());

    std::map<std::string, int> kinds;
    for (const json &leaf : document.flatten()) kinds[leaf.type_name()]++;
    for (const auto &[kind, count] : kinds) std::printf("%s: %d\n", kind.c_str(), count);
    std::printf("patched: %d\n", document.patch(json::diff(document, sorted)) == sorted);
}
