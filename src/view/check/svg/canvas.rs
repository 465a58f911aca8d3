//! Draws points in space on one flat panel.

use std::fmt::Write;

use nalgebra::{Point2, Point3, Vector2, Vector3};

use super::text::{COLUMN, columns};
use crate::view::escape_markup;
use crate::view::palette::{Rgb, hex};

pub const LABEL_SIZE: f64 = 11.0;

pub fn label_width(text: &str) -> f64 {
    COLUMN * LABEL_SIZE * columns(text) as f64
}

/// The directions in space of a panel's right and up.
pub struct Viewpoint {
    pub title: &'static str,
    pub right: Vector3<f64>,
    pub up: Vector3<f64>,
}

pub struct Canvas<'a> {
    pub markup: String,
    viewpoint: &'a Viewpoint,
    /// The point in space that falls on the pixel `middle`.
    focus: Point3<f64>,
    middle: Point2<f64>,
    pub pixels_per_metre: f64,
    /// The corners of all that is drawn so far, but for endless lines.
    pub reach: Vec<Point2<f64>>,
    /// The strokes of arrows, dots and labels, which a further label must not hide.
    pub strokes: Vec<[Point2<f64>; 2]>,
}

impl<'a> Canvas<'a> {
    pub fn new(
        viewpoint: &'a Viewpoint,
        focus: Point3<f64>,
        middle: Point2<f64>,
        pixels_per_metre: f64,
    ) -> Self {
        Self {
            markup: String::new(),
            viewpoint,
            focus,
            middle,
            pixels_per_metre,
            reach: Vec::new(),
            strokes: Vec::new(),
        }
    }

    /// In pixels, with y downwards.
    pub fn flatten(&self, vector: &Vector3<f64>) -> Vector2<f64> {
        Vector2::new(
            self.viewpoint.right.dot(vector),
            -self.viewpoint.up.dot(vector),
        )
    }

    pub fn pixel(&self, point: &Point3<f64>) -> Point2<f64> {
        self.middle + self.flatten(&(point - self.focus)) * self.pixels_per_metre
    }

    fn pixels(&self, points: &[Point3<f64>]) -> Vec<Point2<f64>> {
        points.iter().map(|point| self.pixel(point)).collect()
    }

    fn shape(&mut self, element: &str, pixels: &[Point2<f64>], colour: Rgb, style: &str) {
        let points: Vec<_> = pixels
            .iter()
            .map(|pixel| format!("{:.1},{:.1}", pixel.x, pixel.y))
            .collect();
        let (points, colour) = (points.join(" "), hex(colour));
        let _ = writeln!(
            self.markup,
            r#"<{element} points="{points}" stroke="{colour}" fill="{colour}" {style}/>"#
        );
    }

    /// The convex outline of the points.
    pub fn outline(&mut self, points: &[Point3<f64>], colour: Rgb, style: &str) {
        let hull = convex_hull(self.pixels(points));
        self.reach.extend(&hull);
        self.shape("polygon", &hull, colour, style);
    }

    /// A stretch of an endless line, which may run off the panel.
    pub fn line(&mut self, points: &[Point3<f64>], colour: Rgb, style: &str) {
        self.flat_line(&self.pixels(points), colour, style);
    }

    pub fn flat_line(&mut self, pixels: &[Point2<f64>], colour: Rgb, style: &str) {
        self.shape(
            "polyline",
            pixels,
            colour,
            &format!(r#"fill-opacity="0" {style}"#),
        );
    }

    /// A path with a head at its end; nothing if it is seen end on.
    pub fn arrow(&mut self, points: &[Point3<f64>], colour: Rgb) {
        self.flat_arrow(&self.pixels(points), colour);
    }

    pub fn flat_arrow(&mut self, pixels: &[Point2<f64>], colour: Rgb) {
        self.reach.extend(pixels);
        let length: f64 = pixels
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).norm())
            .sum();
        let [.., before, tip] = *pixels else {
            return;
        };
        let Some(along) = (tip - before).try_normalize(1e-6).filter(|_| length > 3.0) else {
            return;
        };
        self.strokes
            .extend(pixels.windows(2).map(|pair| [pair[0], pair[1]]));
        let head = along * (0.6 * length).min(9.0);
        let barb = Vector2::new(-head.y, head.x) * 0.4;
        self.shape(
            "polyline",
            pixels,
            colour,
            r#"fill-opacity="0" stroke-width="2""#,
        );
        self.shape(
            "polygon",
            &[tip, tip - head + barb, tip - head - barb],
            colour,
            "",
        );
    }

    /// A dot that shows `name` when pointed at.
    pub fn dot(&mut self, point: &Point3<f64>, radius: f64, colour: Rgb, name: &str) {
        let (pixel, colour, name) = (self.pixel(point), hex(colour), escape_markup(name));
        self.reach.push(pixel);
        self.strokes.push([pixel; 2]);
        let _ = writeln!(
            self.markup,
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}" fill="{colour}"><title>{name}</title></circle>"#,
            pixel.x, pixel.y
        );
    }

    pub fn label(&mut self, pixel: Point2<f64>, text: &str) {
        let half = Vector2::x() * label_width(text) / 2.0;
        self.strokes.push([pixel - half, pixel + half]);
        let (x, y, text) = (pixel.x, pixel.y + 4.0, escape_markup(text));
        let _ = writeln!(
            self.markup,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="middle" font-size="{LABEL_SIZE}" stroke="white" stroke-width="3" paint-order="stroke">{text}</text>"#
        );
    }
}

/// Andrew's monotone chain.
fn convex_hull(mut points: Vec<Point2<f64>>) -> Vec<Point2<f64>> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Point2<f64>> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if (b - a).perp(&(point - a)) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        hull.extend(chain);
        points.reverse();
    }
    hull
}
