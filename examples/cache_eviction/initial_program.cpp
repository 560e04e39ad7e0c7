// Reads keys. For each miss in a full cache of 32, prints the key to evict.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

struct Entry {
    long loaded;  // When it entered the cache.
    long used;    // When it was last asked for.
    long hits;    // How often since it entered.
};

// EVOLVE-BLOCK-START
// The entry of least worth is evicted.
double worth(const Entry& entry, long now) { return entry.loaded; }
// EVOLVE-BLOCK-END

int main() {
    std::map<long, Entry> cache;
    for (long key, now = 0; std::scanf("%ld", &key) == 1; ++now) {
        if (!cache.count(key) && cache.size() == 32) {
            auto victim = std::min_element(cache.begin(), cache.end(), [&](auto& a, auto& b) {
                return worth(a.second, now) < worth(b.second, now);
            });
            std::printf("%ld\n", victim->first);
            cache.erase(victim);
        }
        Entry& entry = cache.try_emplace(key, Entry{now, now, -1}).first->second;
        entry.used = now;
        ++entry.hits;
    }
}
