#include "handwriting/geometry/quadrilateral.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "kernels/morphology.hpp"
#include "kernels/runs.hpp"

namespace hwfast {
namespace {

// A point or a line of the projective plane, as (row, column, weight), or a direction in space.
using Vector = std::array<double, 3>;

constexpr double degree = std::numbers::pi / 180;
// Less than these is left to deskewing, which loses nothing by resampling.
constexpr double least_convergence = 4 * degree, least_rotation = 5 * degree;
// The worn leaves of old books are out of square by themselves, by up to about this.
constexpr double least_ragged_convergence = 9 * degree;
constexpr double side_tolerance = 1.3;  // In cells.
// The share of a side that the outline must follow for it to count, and to be cleanly cut.
constexpr double least_straight_share = 0.5, clean_share = 0.85;
constexpr double usual_focal_length = 0.7;  // In diagonals of the picture: a phone's main camera.

double dot(Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector cross(Vector a, Vector b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector scaled(Vector a, double by) { return {a[0] * by, a[1] * by, a[2] * by}; }
Vector unit(Vector a) { return scaled(a, 1 / std::sqrt(dot(a, a))); }

// Clockwise on the screen, from the top left.
std::vector<Vector> hull_corners(const Bitmap& cells) {
  const Runs runs = find_runs(cells);
  std::vector<Vector> corners;
  const auto add = [&](int y, int x) {
    const Vector next{y + 0.5, x + 0.5, 1};
    if (!corners.empty() && corners.back() == next) return;
    corners.push_back(next);
  };
  for (const bool is_right : {true, false}) {
    const std::size_t first = corners.size();
    for (int i = 0; i < runs.height(); ++i) {
      const int y = is_right ? i : runs.height() - 1 - i;
      if (runs.row(y).empty()) continue;
      const int x = is_right ? runs.row(y).back().end - 1 : runs.row(y).front().begin;
      while (corners.size() >= first + 2 &&
             dot(cross(corners.end()[-2], corners.back()), {y + 0.5, x + 0.5, 1}) >= 0) {
        corners.pop_back();
      }
      add(y, x);
    }
  }
  return corners;
}

// A line whose product with a point is the point's distance outside it.
struct Side {
  Vector line;
  double length = 0;  // Over which the outline follows it.
};

// Least squares through the points of the outline that are near a line.
Side fitted(Vector line, const std::vector<Vector>& outline, double tolerance) {
  double n = 0, y = 0, x = 0, yy = 0, xy = 0, xx = 0;
  for (const Vector& p : outline) {
    if (std::abs(dot(line, p)) > tolerance) continue;
    n += 1, y += p[0], x += p[1], yy += p[0] * p[0], xy += p[0] * p[1], xx += p[1] * p[1];
  }
  if (n < 12) return {line};
  const double angle = std::atan2(2 * (xy - x * y / n), xx - x * x / n - yy + y * y / n) / 2;
  Vector fit{std::cos(angle), -std::sin(angle), 0};
  if (dot(fit, line) < 0) fit = scaled(fit, -1);
  fit[2] = -(fit[0] * y + fit[1] * x) / n;
  return {fit, n / std::max(std::abs(fit[0]), std::abs(fit[1]))};
}

// Top, right, bottom and left. One that is not seen has no length.
std::array<Side, 4> find_sides(const Bitmap& cells) {
  std::vector<Vector> outline;
  for (int y = 1; y + 1 < cells.height(); ++y) {
    for (int x = 1; x + 1 < cells.width(); ++x) {
      if (cells.at(y, x) &&
          !(cells.at(y - 1, x) && cells.at(y + 1, x) && cells.at(y, x - 1) && cells.at(y, x + 1))) {
        outline.push_back({y + 0.5, x + 0.5, 1});
      }
    }
  }
  const std::vector<Vector> corners = hull_corners(cells);
  std::vector<Side> found;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vector edge = cross(corners[i], corners[(i + 1) % corners.size()]);
    const double length = std::hypot(edge[0], edge[1]);
    if (length < 6) continue;
    const Side rough = fitted(scaled(edge, 1 / length), outline, 2 * side_tolerance);
    found.push_back(
        fitted(fitted(rough.line, outline, side_tolerance).line, outline, side_tolerance));
  }
  std::array<Side, 4> sides{};
  if (found.empty()) return sides;
  const auto quarters = [](const Side& side) {
    return std::atan2(side.line[1], -side.line[0]) / (90 * degree);
  };
  const double longest = quarters(*std::ranges::max_element(found, {}, &Side::length));
  for (const Side& side : found) {
    Side& best = sides[(std::lround(quarters(side) - longest) + std::lround(longest)) & 3];
    if (side.length > best.length) best = side;
  }
  return sides;
}

// Forgets each side that the outline follows for too little of the way between its neighbours.
// Returns whether the others are all cleanly cut.
bool drop_crooked(std::array<Side, 4>& sides, const std::vector<Vector>& corners) {
  bool is_clean = true;
  for (Side& side : sides) {
    if (side.length == 0) continue;
    double first = HUGE_VAL, last = -HUGE_VAL, nearest = HUGE_VAL, furthest = -HUGE_VAL;
    for (const Vector& corner : corners) {
      const double along = corner[0] * side.line[1] - corner[1] * side.line[0];
      first = std::min(first, along), last = std::max(last, along);
      if (dot(side.line, corner) < -6 * side_tolerance) continue;
      nearest = std::min(nearest, along), furthest = std::max(furthest, along);
    }
    if (side.length < least_straight_share * (last - first)) side.length = 0;
    is_clean &= side.length == 0 || side.length >= clean_share * (furthest - nearest);
  }
  return is_clean;
}

bool is_nearly_square(const std::array<Side, 4>& sides, double convergence) {
  double least = HUGE_VAL, most = -HUGE_VAL;
  for (int i = 0; i < 4; ++i) {
    if (sides[i].length == 0) continue;
    const Vector line = sides[i].line;
    const double rotation = std::atan(i % 2 == 0 ? -line[1] / line[0] : line[0] / line[1]);
    least = std::min(least, rotation), most = std::max(most, rotation);
  }
  return most - least < convergence && std::abs(most + least) / 2 < least_rotation;
}

// The sheet's axes in the camera's space are the directions of its vanishing points (Zhang and
// He, 2007). They stand at a right angle for the true focal length, unless one lies at infinity;
// so a usual length is preferred.
struct Camera {
  Vector centre;
  double focal_length;

  Vector ray(Vector p) const {
    return {p[0] - centre[0] * p[2], p[1] - centre[1] * p[2], focal_length * p[2]};
  }
  Vector point(Vector ray) const {
    const double weight = ray[2] / focal_length;
    return {ray[0] + centre[0] * weight, ray[1] + centre[1] * weight, weight};
  }
  // Of the plane through the lens and a line.
  Vector normal(Vector line) const { return {line[0], line[1], dot(line, centre) / focal_length}; }
};

std::array<Vector, 2> find_axes(const std::array<Side, 4>& sides, Camera& camera) {
  const auto axes = [&](const Camera& lens) {
    const auto normal = [&](int i) { return lens.normal(sides[i].line); };
    std::array<Vector, 2> both{cross(normal(1), normal(3)), cross(normal(0), normal(2))};
    for (int i = 0; i < 4; ++i) {
      if (sides[i].length == 0) both[1 - i % 2] = cross(normal((i + 2) % 4), both[i % 2]);
    }
    return std::array{unit(both[0]), unit(both[1])};
  };
  const double usual = camera.focal_length;
  double least = HUGE_VAL;
  for (int step = -10; step <= 20; ++step) {
    const Camera trial{camera.centre, usual * std::exp(step / 20.0)};
    const auto [down, across] = axes(trial);
    const double cost = std::hypot(dot(down, across), step * 0.001);
    if (cost < least) least = cost, camera = trial;
  }
  return axes(camera);
}

}  // namespace

Bitmap convex_hull(const Bitmap& cells) {
  const std::vector<Vector> corners = hull_corners(cells);
  Bitmap hull = cells;
  std::vector<double> left(cells.height(), HUGE_VAL), right(cells.height(), -HUGE_VAL);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [from, to] = std::minmax(corners[i], corners[(i + 1) % corners.size()]);
    for (int y = static_cast<int>(from[0]); y < to[0] && from[0] < to[0]; ++y) {
      const double x = from[1] + (to[1] - from[1]) * (y + 0.5 - from[0]) / (to[0] - from[0]);
      left[y] = std::min(left[y], x), right[y] = std::max(right[y], x);
    }
  }
  for (int y = 0; y < cells.height(); ++y) {
    if (left[y] > right[y]) continue;
    hull.fill(y, static_cast<int>(std::ceil(left[y] - 0.5)),
              static_cast<int>(std::lround(right[y])));
  }
  return hull;
}

std::optional<Frame> square_frame(const Bitmap& cells, int cell_side) {
  const std::vector<Vector> corners = hull_corners(cells);
  std::array<Side, 4> sides = find_sides(cells);
  const bool is_clean = drop_crooked(sides, corners);
  if (std::ranges::count(sides, 0.0, &Side::length) > 1 ||
      is_nearly_square(sides, is_clean ? least_convergence : least_ragged_convergence)) {
    return {};
  }

  Camera camera{{cells.height() / 2.0, cells.width() / 2.0, 1},
                usual_focal_length * std::hypot(cells.height(), cells.width())};
  auto [down, across] = find_axes(sides, camera);
  if (std::abs(dot(down, across)) > std::sin(15 * degree)) return {};  // It is no rectangle.
  // Signs are chosen so that the top stays the top, and nothing is mirrored.
  Vector middle{};
  for (const Vector& corner : corners) {
    for (int i = 0; i < 3; ++i) middle[i] += corner[i] / corners.size();
  }
  const auto heading = [&](Vector axis, int i) {
    const Vector far = camera.point(axis);
    return far[i] - middle[i] * far[2];
  };
  if (heading(down, 0) < 0) down = scaled(down, -1);
  if (heading(across, 1) < 0) across = scaled(across, -1);
  const Vector origin = camera.ray(middle);
  const double volume = dot(origin, cross(down, across));

  // Where the corners lie on the sheet, and the greatest magnification at any of them.
  double top = HUGE_VAL, left = HUGE_VAL, bottom = -HUGE_VAL, right = -HUGE_VAL, nearest = 0;
  for (const Vector& corner : corners) {
    const Vector ray = camera.ray(corner);
    const double nearness = dot(ray, cross(down, across)) / volume;
    if (!(volume > 0 && nearness > 0.5 && nearness < 2)) return {};
    const double y = dot(ray, cross(across, origin)) / volume / nearness;
    const double x = dot(ray, cross(origin, down)) / volume / nearness;
    top = std::min(top, y), bottom = std::max(bottom, y);
    left = std::min(left, x), right = std::max(right, x);
    nearest = std::max(nearest, nearness);
  }
  top -= 1, left -= 1, bottom += 1, right += 1;
  const double most =
      std::sqrt(2.0 * cells.height() * cells.width() / (bottom - top) / (right - left));
  const double pixels = cell_side * std::min(nearest, most);  // To a unit on the sheet.
  const Vector first = camera.point(down), second = camera.point(across);
  Frame frame{
      {}, static_cast<int>((bottom - top) * pixels), static_cast<int>((right - left) * pixels)};
  for (int i = 0; i < 3; ++i) {
    const double unit_size = i < 2 ? cell_side : 1;
    frame.to_scan[i] = {unit_size * first[i] / pixels, unit_size * second[i] / pixels,
                        unit_size * (middle[i] + top * first[i] + left * second[i])};
  }
  return frame;
}

}  // namespace hwfast
