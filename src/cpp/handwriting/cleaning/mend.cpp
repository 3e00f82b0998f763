#include "handwriting/cleaning/mend.hpp"

#include <algorithm>

#include <span>
#include "handwriting/statistics.hpp"

namespace hwfast::cleaning {
namespace {

// For values from -64 on. std::floor is a library call on the baseline x86-64.
int rounded(float value) { return static_cast<int>(value + 64.5F) - 64; }

int thickest_bare_section(const Track& rule) {
  std::vector<int> lengths;
  for (const Observation& observation : rule) lengths.push_back(observation.section.length());
  return nth_value(lengths, std::ssize(lengths) * 92 / 100);
}

Band band_of(const Sheet& sheet, const Track& rule) {
  struct Knot {
    float along, begin, end;
  };
  const int thickest = thickest_bare_section(rule);
  // Means of a few observations each, since one alone is as ragged as the rule.
  constexpr int group = 6;
  std::vector<Knot> knots;
  Knot sum{};
  int count = 0;
  for (const auto& [along, section, gap] : rule) {
    if (section.length() > thickest) continue;
    sum = {sum.along + along, sum.begin + section.begin, sum.end + section.end};
    if (++count < group) continue;
    knots.push_back({sum.along / group, sum.begin / group, sum.end / group});
    sum = {}, count = 0;
  }
  // A rule goes on a little beyond its last observation.
  const int overhang = 3 * thickest + 12;
  Band band{std::max(0, rule.front().along - overhang), {}, thickest, {}};
  const int last = std::min(sheet.length() - 1, rule.back().along + overhang);
  band.spans.resize(last + 1 - band.first);
  int along = band.first;
  for (auto to = knots.begin() + 1; to < knots.end(); ++to) {
    const Knot from = to[-1];
    const float begin_slope = (to->begin - from.begin) / (to->along - from.along);
    const float end_slope = (to->end - from.end) / (to->along - from.along);
    const int stop = to + 1 == knots.end() ? last : static_cast<int>(to->along);
    for (; along <= stop; ++along) {
      const int begin = rounded(from.begin + (along - from.along) * begin_slope);
      const int end = rounded(from.end + (along - from.along) * end_slope);
      band.spans[along - band.first] = {begin, std::max(end, begin + 1)};
    }
  }
  return band;
}

// Returns false if writing touches the rule at this place.
bool erase_if_bare(Sheet& sheet, const Band& band, int place) {
  const int along = band.first + place;
  const Run span = band.spans[place];
  const Run section =
      sheet.section(along, (span.begin + span.end) / 2, (span.length() + 1) / 2, band.thickest);
  const int slack = std::max(1, band.thickest / 3);
  if (section.length() > band.thickest || section.begin < span.begin - slack ||
      section.end > span.end + slack) {
    return false;
  }
  sheet.fill(along, section, false);
  return true;
}

// Where a stroke meets one edge of the band.
struct Contact {
  Run places;
  bool is_crossing = false;
};

// One edge of the band, and the ink that stands on it.
struct Edge {
  bool is_begin;
  std::vector<int> heights;
  std::vector<Contact> contacts = {};

  void find_contacts(std::span<const int> touched) {
    for (const int place : touched) {
      if (heights[place] == 0) continue;
      if (place == 0 || heights[place - 1] == 0) contacts.push_back({{place, place}});
      ++contacts.back().places.end;
    }
  }
};

class Mender {
 public:
  Mender(Sheet& sheet, const Band& band, int pen) : sheet_(sheet), band_(band), pen_(pen) {}

  // Joins the contacts that face each other across the band.
  void join_crossings(Edge& before, Edge& after) {
    // A slanting stroke comes out further along. Those are tried once the upright ones are paired.
    for (const int reach : {0, band_.thickest + 1}) {
      auto first = after.contacts.begin();
      for (Contact& from : before.contacts) {
        while (first < after.contacts.end() && first->places.end + reach < from.places.begin)
          ++first;
        for (auto to = first;
             to < after.contacts.end() && to->places.begin <= from.places.end + reach; ++to) {
          if (reach > 0 && from.is_crossing && to->is_crossing) continue;
          from.is_crossing = to->is_crossing = true;
          join(from.places, to->places);
        }
      }
    }
  }

  // Gives back their full width to strokes that lie partly in the band.
  void fill_out(const Edge& edge) {
    const Contact* previous = nullptr;
    for (const Contact& contact : edge.contacts) {
      const auto [begin, end] = contact.places;
      const auto heights = std::span(edge.heights).subspan(begin, end - begin);
      if (!contact.is_crossing && std::ranges::max(heights) == 1) {
        for (int place = begin; place < end; ++place) paint(edge, place, -1, false);
        continue;  // Only a bulge of the rule.
      }
      for (int place = begin; place < end; ++place) {
        const int round_end = std::min({place - begin, end - 1 - place, band_.thickest / 2});
        paint(edge, place, std::max(pen_ - edge.heights[place], round_end));
      }
      if (previous != nullptr && dips_between(edge, *previous, contact)) {
        for (int place = previous->places.end; place < begin; ++place) paint(edge, place, pen_);
      }
      previous = &contact;
    }
  }

 private:
  // Whether two strokes slope down towards each other, as the sides of a bowl do.
  bool dips_between(const Edge& edge, const Contact& left, const Contact& right) const {
    return !(left.is_crossing && right.is_crossing) &&
           right.places.begin - left.places.end <= 4 * pen_ &&
           2 * edge.heights[left.places.end - 1] <= pen_ &&
           2 * edge.heights[right.places.begin] <= pen_;
  }

  // Paints from an edge into the band, or out of it if the depth is negative.
  void paint(const Edge& edge, int place, int depth, bool ink = true) {
    const Run span = band_.spans[place];
    depth = std::min(depth, span.length());
    const int from = edge.is_begin ? span.begin : span.end;
    const int to = edge.is_begin ? from + depth : from - depth;
    sheet_.fill(band_.first + place, {std::min(from, to), std::max(from, to)}, ink);
  }

  void join(Run from, Run to) {
    // Of a long contact, only the part near the other one belongs to the crossing.
    const int reach = 2 * band_.thickest + 2;
    const auto part_near = [&](Run whole, Run other) {
      return Run{std::max(whole.begin, other.begin - reach),
                 std::min(whole.end, other.end + reach)};
    };
    const Run top = part_near(from, to), bottom = part_near(to, from);
    for (int place = std::min(top.begin, bottom.begin); place < std::max(top.end, bottom.end);
         ++place) {
      const Run span = band_.spans[place];
      for (int across = span.begin; across < span.end; ++across) {
        const float share = (across - span.begin + 1.F) / (span.length() + 1);
        if (place >= rounded(top.begin + share * (bottom.begin - top.begin)) &&
            place < rounded(top.end + share * (bottom.end - top.end))) {
          sheet_.fill(band_.first + place, {across, across + 1}, true);
        }
      }
    }
  }

  Sheet& sheet_;
  const Band& band_;
  int pen_;
};

}  // namespace

Band erase_bare_rule(Sheet& sheet, const Track& rule) {
  Band band = band_of(sheet, rule);
  for (int place = 0; place < band.size(); ++place) {
    if (!erase_if_bare(sheet, band, place)) band.touched.push_back(place);
  }
  return band;
}

void mend_strokes(Sheet& sheet, const Band& band, int pen) {
  Edge before{true, std::vector<int>(band.size())}, after{false, before.heights};
  for (const int place : band.touched) {
    // What touched it may have been another rule.
    if (erase_if_bare(sheet, band, place)) continue;
    const int along = band.first + place;
    const Run span = band.spans[place];
    before.heights[place] = sheet.count(along, span.begin - 1, -1, pen + 1);
    after.heights[place] = sheet.count(along, span.end, 1, pen + 1);
    sheet.fill(along, span, false);
  }
  before.find_contacts(band.touched);
  after.find_contacts(band.touched);
  Mender mender(sheet, band, pen);
  mender.join_crossings(before, after);
  mender.fill_out(before);
  mender.fill_out(after);
}

}  // namespace hwfast::cleaning
