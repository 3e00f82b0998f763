// digests COUNT THREADS: prints a digest of the C interface's answers to each of COUNT seeded
// inputs, for comparing one build with another. Threads work at once, and all read one page.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

#include "drawing.hpp"
#include "exercise.hpp"

namespace {

std::vector<std::uint8_t> seeded_bytes(int seed) {
  std::mt19937 random(seed);
  std::vector<std::uint8_t> bytes(600);
  std::ranges::generate(bytes, random);
  return bytes;
}

hwfast_page* written_page() {
  hwfast_page* page = nullptr;
  for (int seed = 0; page == nullptr || hwfast_page_is_blank(page) != 0; ++seed) {
    hwfast_page_free(page);
    const auto bytes = seeded_bytes(seed);
    fuzz::Choices choose(bytes);
    fuzz::Image scan = fuzz::draw_image(choose, 600, 255);
    if (hwfast_clean(scan.first_row(), scan.height, scan.width, scan.stride, &page) != HWFAST_OK) {
      std::fprintf(stderr, "%s\n", hwfast_last_error());
      std::exit(1);
    }
  }
  return page;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: digests COUNT THREADS\n", stderr);
    return 2;
  }
  const int count = std::atoi(argv[1]), thread_count = std::atoi(argv[2]);
  hwfast_page* shared = written_page();
  std::vector<std::uint64_t> digests(count);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (int first = 0; first < thread_count; ++first) {
    threads.emplace_back([&, first] {
      for (int seed = first; seed < count; seed += thread_count) {
        digests[seed] =
            seed % 25 == 0 ? fuzz::exercise_page(shared) : fuzz::exercise(seeded_bytes(seed));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  hwfast_page_free(shared);
  for (int seed = 0; seed < count; ++seed) std::printf("%d %016" PRIx64 "\n", seed, digests[seed]);
}
