#include "handwriting/cleaning/squares.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "handwriting/cleaning/cell_grid.hpp"
#include "handwriting/statistics.hpp"

namespace hwfast::cleaning {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Pitches are in pixels: 5 mm at 50 to 650 dpi. Darkness is the share of the light taken, of 256.
constexpr int least_pitch = 10, most_pitch = 128, widest_line = 13;
// A darker grid hides the strokes that cross it, and is left to be followed as rules.
constexpr int least_line_darkness = 8, most_line_darkness = 150;

// Each value becomes the pick of the `length` from it on. The last ones are left undefined.
template <class Pick>
void slide(Bytes& values, int length, Pick pick) {
  std::uint8_t* at = values.data();
  const int count = static_cast<int>(values.size());
  for (int done = 1; done < length;) {
    const int shift = std::min(done, length - done);
    for (int x = 0; x + shift < count; ++x) at[x] = pick(at[x], at[x + shift]);
    done += shift;
  }
}

// The darkness of what is narrower than `widest` along a profile, against its closing.
void find_dips(std::span<const std::uint8_t> profile, int widest, std::uint8_t* darkness) {
  const int count = static_cast<int>(profile.size());
  Bytes paper(count + 2 * (widest - 1), 255);  // So that a line at the very end is a dip too.
  std::ranges::copy(profile, paper.begin() + widest - 1);
  slide(paper, widest, lighter);
  slide(paper, widest, darker);
  const std::uint8_t* level = paper.data();
  for (int x = 0; x < count; ++x) {
    darkness[x] = static_cast<std::uint8_t>(256.F * (level[x] - profile[x]) / (level[x] + 2.F));
  }
}

int product(const std::uint8_t* a, const std::uint8_t* b, int count) {
  int sum = 0;
  for (int x = 0; x < count; ++x) sum += a[x] * b[x];
  return sum;
}

// One family of parallel lines.
struct Ruling {
  int pitch, darkness;
};

// The lines that a profile's dips show at even intervals, from their autocorrelation.
std::optional<Ruling> find_period(Bytes dips) {
  const int count = static_cast<int>(dips.size());
  // The weakest stretch shows the lines alone. Clipping to it keeps writing from drowning them.
  const int longest = std::min(most_pitch, count / 4);
  std::uint8_t darkness = 255;
  for (int x = 0; x + longest <= count; x += longest) {
    darkness = std::min(darkness, std::ranges::max(std::span(dips).subspan(x, longest)));
  }
  if (darkness < least_line_darkness) return {};
  for (std::uint8_t& dip : dips) dip = std::min(dip, darkness);
  const bool is_thin = 2 * std::accumulate(dips.begin(), dips.end(), 0) <= darkness * count;
  slide(dips, 2, lighter);  // The pitch is no whole number, and perspective changes it.
  const int length = count - longest - 1;
  const float mean = std::accumulate(dips.begin(), dips.end(), 0) / static_cast<float>(count);
  const auto covariance = [&](int lag) {
    return product(dips.data(), dips.data() + lag, length) - length * mean * mean;
  };
  const float variance = covariance(0);
  int pitch = 0, lag = 1;
  while (lag < longest && covariance(lag) > 0) ++lag;
  for (float best = 0.35F * variance; lag <= longest; ++lag) {
    // A multiple of the pitch must do clearly better than the pitch.
    const float value = covariance(lag);
    if (value > best * (pitch > 0 && 2 * lag > 3 * pitch ? 1.5F : 1)) best = value, pitch = lag;
  }
  // Half of it may have fallen between two lags.
  if (covariance(pitch / 2) + covariance(pitch / 2 + 1) > 0.5F * variance) pitch /= 2;
  if (pitch < least_pitch || !is_thin) return {};
  return Ruling{pitch, darkness};
}

// Whether the dips of one profile come again in another that lies a square and a half away.
// Minims and dots may be evenly spaced too, but do not reach so far.
bool go_on(Bytes here, Bytes there, Ruling ruling) {
  const int reach = ruling.pitch / 2, length = static_cast<int>(here.size()) - 2 * reach;
  float means = 1, variances = 1;
  for (Bytes* dips : {&here, &there}) {
    for (std::uint8_t& dip : *dips) dip = darker(dip, ruling.darkness);
    const std::uint8_t* first = dips->data() + reach;
    const float mean = std::accumulate(first, first + length, 0.F) / length;
    means *= mean, variances *= product(first, first, length) - length * mean * mean;
  }
  int best = 0;
  for (int shift = 0; shift <= 2 * reach; ++shift) {
    best = std::max(best, product(&here[reach], &there[shift], length));
  }
  return best - length * means > 0.45F * std::sqrt(std::max(0.F, variances));
}

// The lines that cross the rows, or else the columns, if enough profiles agree on them.
std::optional<Ruling> find_ruling(GreyView grey, std::uint8_t flip, bool crosses_rows) {
  constexpr int profiles = 36, least_agreeing = 4, breadth = 4;
  const int along = crosses_rows ? grey.width : grey.height;
  const int across = crosses_rows ? grey.height : grey.width;
  Bytes profile(std::clamp(along / 5, std::min(along, 256), 4 * most_pitch));
  const int length = static_cast<int>(profile.size());
  std::vector<Ruling> found;
  const auto dips_along = [&](int line, int start) {
    const auto read = [&](const std::uint8_t* from, std::ptrdiff_t step, std::ptrdiff_t aside) {
      std::uint8_t* to = profile.data();
      for (int x = 0; x < length; ++x, from += step) {
        to[x] = (from[0] + from[aside] + from[2 * aside] + from[3 * aside]) / breadth ^ flip;
      }
    };
    if (crosses_rows) {
      read(grey.row(line) + start, 1, grey.stride);
    } else {
      read(grey.row(start) + line, grey.stride, 1);
    }
    Bytes dips(length);
    find_dips(profile, widest_line, dips.data());
    return dips;
  };
  for (int i = 0; i < profiles; ++i) {
    const int start = (along - length) * (1 + 2 * (i % 3)) / 6;
    const int line = (across - breadth) / (profiles + 1) * (i + 1);
    const Bytes dips = dips_along(line, start);
    const std::optional<Ruling> one = find_period(dips);
    if (!one) continue;
    const int other = line + (2 * i < profiles ? 3 : -3) * one->pitch / 2;
    if (go_on(dips, dips_along(std::clamp(other, 0, across - breadth), start), *one)) {
      found.push_back(*one);
    }
  }
  Ruling best{};
  std::size_t most_agreeing = least_agreeing - 1;
  for (const Ruling& candidate : found) {
    std::vector<int> pitches, darkness;
    for (const Ruling& one : found) {
      if (6 * std::abs(one.pitch - candidate.pitch) > candidate.pitch) continue;
      pitches.push_back(one.pitch), darkness.push_back(one.darkness);
    }
    if (pitches.size() <= most_agreeing) continue;
    most_agreeing = pitches.size(), best = {median(pitches), median(darkness)};
  }
  if (best.pitch == 0) return {};
  return best;
}

// Erases the lines that run down a picture. They are measured on every few rows, the stations. A
// line's darkness is what most stations within a square and a half show along its local slope.
class LineEraser {
 public:
  LineEraser(Plane& grey, std::uint8_t flip, Ruling ruling)
      : grey_(grey),
        flip_(flip),
        step_(std::max(3, (ruling.pitch + 2) / 5)),
        widest_shift_(baseline * step_ / 4),
        margin_(3 * widest_shift_ + 2 * tile),
        tiles_((grey.width + tile - 1) / tile),
        ruling_(ruling),
        darkest_(std::min(2 * ruling.darkness + 16, 190)),
        dips_((grey.height + step_ - 1) / step_, grey.width + 2 * margin_) {
    std::ranges::fill(dips_.pixels, 255);  // A line that leaves the picture is taken to go on.
    Bytes profile(grey.width);
    for (int station = 0; station < dips_.height; ++station) {
      const auto row = [&](int offset) {
        return grey.row(std::clamp(middle_row(station) + offset, 0, grey.height - 1));
      };
      const std::uint8_t *above = row(-1), *middle = row(0), *below = row(1);
      for (int x = 0; x < std::ssize(profile); ++x) {
        profile[x] = (above[x] + middle[x] + below[x] + 1) / 3 ^ flip;
      }
      find_dips(profile, std::max(7, ruling.pitch / 2), dips_.row(station) + margin_);
    }
    // No stroke is taken for more than a line, however long and straight it is.
    for (std::uint8_t& dip : dips_.pixels) dip = std::min(dip, darkest_);
  }

  void erase() {
    match_stations();
    for (int first = 0; first < dips_.height; first += baseline) {
      for (int left = 0; left < grey_.width; left += tile) {
        const float slope = slope_at(first, left);
        for (int station = first; station < std::min(first + baseline, dips_.height); ++station) {
          divide(station, left, slope, lines_at(station, left, slope));
        }
      }
    }
  }

 private:
  // A slope holds for a tile's width, and is measured between stations `baseline` apart.
  static constexpr int tile = 48, overlap = 8, baseline = 5, reach = 7;
  using Strip = std::array<std::uint8_t, tile + 2 * overlap>;

  int middle_row(int station) const { return station * step_ + step_ / 2; }
  const std::uint8_t* dips_at(int station, int x) { return dips_.row(station) + margin_ + x; }

  int shifts() const { return 2 * widest_shift_ + 1; }
  int* matches_at(int group, int index) {
    return &matches_[(std::size_t{1} * group * tiles_ + index) * shifts()];
  }

  // Only fine ridges that are no darker than the lines count, so that writing has little say.
  void match_stations() {
    Plane ridges(dips_.height, dips_.width);
    const int aside = 2 + ruling_.pitch / 20, end = dips_.width - aside;
    const std::uint8_t usual = ruling_.darkness, darkest = darkest_;
    for (int station = 0; station < dips_.height; ++station) {
      const std::uint8_t* dips = dips_.row(station);
      std::uint8_t* to = ridges.row(station);
      for (int x = aside; x < end; ++x) {
        const std::uint8_t dip = dips[x], flank = lighter(dips[x - aside], dips[x + aside]);
        const std::uint8_t ridge = darker(dip - darker(dip, flank), usual);
        to[x] = dip < darkest ? ridge : 0;
      }
    }
    matches_.resize(std::size_t{1} * (dips_.height / baseline + 1) * tiles_ * shifts());
    for (int station = 0; station + baseline < dips_.height; ++station) {
      for (int index = 0; index < tiles_; ++index) {
        const std::uint8_t* here = ridges.row(station) + margin_ + index * tile;
        const std::uint8_t* next = here + baseline * ridges.width - widest_shift_;
        int* matches = matches_at(station / baseline, index);
        for (int i = 0, count = shifts(); i < count; ++i)
          matches[i] += product(here, next + i, tile);
      }
    }
  }

  // In columns a row, from the matches within a square or two.
  float slope_at(int first, int left) {
    std::vector<int> scores(shifts());
    const int group = first / baseline, index = left / tile, aside = 1 + ruling_.pitch / 40;
    for (int i = std::max(0, group - 2); i <= std::min(group + 1, dips_.height / baseline); ++i) {
      for (int j = std::max(0, index - aside); j <= std::min(index + aside, tiles_ - 1); ++j) {
        std::ranges::transform(scores, std::span(matches_at(i, j), scores.size()), scores.begin(),
                               std::plus{});
      }
    }
    const auto best = std::max_element(scores.begin() + 1, scores.end() - 1);
    const float bend = 2.F * best[0] - best[-1] - best[1];
    const float between = bend > 0 ? std::clamp((best[1] - best[-1]) / bend / 2, -1.F, 1.F) : 0;
    return (best - scores.begin() - widest_shift_ + between) / (baseline * step_);
  }

  template <std::size_t count>
  static std::array<std::uint8_t, count> shifted(const std::uint8_t* from, float by) {
    const int fixed = static_cast<int>(by * 16 + 4096.5F);  // In sixteenths, from -256 on.
    from += fixed / 16 - 256;
    const std::uint16_t far = fixed % 16, near = 16 - far;
    std::array<std::uint8_t, count> to;
    for (std::size_t x = 0; x < count; ++x) {
      to[x] = static_cast<std::uint16_t>(from[x] * near + from[x + 1] * far + 8) / 16;
    }
    return to;
  }

  // The darkness that two stations in three reach: strokes cover fewer, and flaws spare more.
  Strip lines_at(int station, int left, float slope) {
    constexpr int count = 2 * reach + 1, rank = count / 3;
    const int first = std::max(0, std::min(station - reach, dips_.height - count));
    const int stations = std::min(count, dips_.height - first);
    std::array<Strip, count> seen;
    for (int i = 0; i < stations; ++i) {
      seen[i] = shifted<sizeof(Strip)>(dips_at(first + i, left - overlap),
                                       slope * step_ * (first + i - station));
    }
    using Lanes = std::uint8_t __attribute__((vector_size(16)));
    Strip lines;
    for (std::size_t x = 0; x < lines.size(); x += sizeof(Lanes)) {
      std::array<Lanes, rank + 1> least;  // The smallest so far, in order.
      least.fill(~Lanes{});
      for (int i = 0; i < stations; ++i) {
        Lanes next;
        std::memcpy(&next, &seen[i][x], sizeof next);
        for (Lanes& held : least) {
          const Lanes a = held, b = next;
          held = a < b ? a : b, next = a < b ? b : a;
        }
      }
      std::memcpy(&lines[x], &least.back(), sizeof(Lanes));
    }
    return lines;
  }

  void divide(int station, int left, float slope, const Strip& lines) {
    const int width = std::min(tile, grey_.width - left);
    const std::uint8_t flip = flip_;
    for (int y = station * step_; y < std::min((station + 1) * step_, grey_.height); ++y) {
      const auto darkness = shifted<tile>(&lines[overlap], slope * (middle_row(station) - y));
      std::uint8_t* pixels = grey_.row(y) + left;
      for (int x = 0; x < width; ++x) {
        const float plain = (pixels[x] ^ flip) * 256.F / (256 - darkness[x]) + 0.5F;
        pixels[x] = std::min(static_cast<int>(plain), 255) ^ flip;
      }
    }
  }

  Plane& grey_;
  std::uint8_t flip_;
  int step_, widest_shift_, margin_;
  int tiles_;
  Ruling ruling_;
  std::uint8_t darkest_;
  Plane dips_;
  // For each group of stations, tile and shift: how well its lines meet those of the next group.
  std::vector<int> matches_;
};

}  // namespace

void Unsquared::add_lines_to_removed(CleanedPage& page) const {
  if (page.removed.height() == 0) page.removed = Bitmap(lines.height(), lines.width());
  page.removed |= lines;
  page.removed -= page.ink;
}

std::optional<Unsquared> erase_squares(GreyView grey, bool light_ink) {
  if (std::min(grey.height, grey.width) < 12 * least_pitch) return {};
  const std::uint8_t flip = light_ink ? 255 : 0;
  const std::optional<Ruling> upright = find_ruling(grey, flip, true);
  if (!upright) return {};
  const std::optional<Ruling> level = find_ruling(grey, flip, false);
  if (!level) return {};
  // Squares may be oblongs of two to one.
  const auto [closer, wider] = std::minmax(upright->pitch, level->pitch);
  const auto [paler, deeper] = std::minmax(upright->darkness, level->darkness);
  if (4 * wider > 9 * closer || deeper > most_line_darkness) return {};

  Plane plain = turned({grey}, 90).grey;
  LineEraser(plain, flip, *level).erase();
  plain = turned({plain.view()}, 270).grey;
  LineEraser(plain, flip, *upright).erase();

  Plane is_line(grey.height, grey.width);
  const std::uint16_t kept_light = 256 - std::max(paler * 2 / 3, 2 * least_line_darkness);
  for (int y = 0; y < grey.height; ++y) {
    const std::uint8_t *before = grey.row(y), *after = plain.row(y);
    std::uint8_t* to = is_line.row(y);
    for (int x = 0; x < grey.width; ++x) {
      to[x] = (before[x] ^ flip) < static_cast<std::uint16_t>((after[x] ^ flip) * kept_light) / 256;
    }
  }
  return Unsquared{std::move(plain), pack(is_line.view())};
}

}  // namespace hwfast::cleaning
