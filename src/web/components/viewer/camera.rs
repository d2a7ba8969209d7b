//! Zoom and pan. Lengths are in screenshot widths, so one camera keeps A and B in step.

const MOST_ZOOM: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// 1 fits the taller screenshot in its pane.
    pub zoom: f64,
    /// How far the point in the middle of the pane is from the middle of the screenshots.
    pub offset: [f64; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, offset: [0.0; 2] }
    }
}

impl Camera {
    /// On an area given as left, top, width and height. `tallest` is the taller screenshot's height.
    pub fn framing([x, y, w, h]: [f64; 4], tallest: f64) -> Self {
        let zoom = (1.0 / w).min(tallest / h).clamp(1.0, 6.0);
        Self { zoom, offset: [0.0; 2] }.panned([x + w / 2.0 - 0.5, y + h / 2.0 - tallest / 2.0], tallest)
    }

    pub fn stepped(self, steps: i32) -> Self {
        self.zoomed(1.5_f64.powi(steps), [0.0; 2])
    }

    /// Keeps still the point that lies `anchor` from the middle of the pane.
    pub fn zoomed(self, factor: f64, anchor: [f64; 2]) -> Self {
        let zoom = (self.zoom * factor).clamp(1.0, MOST_ZOOM);
        if zoom < 1.001 {
            return Self::default();
        }
        Self { zoom, offset: [0, 1].map(|axis| self.offset[axis] + anchor[axis] * (1.0 - self.zoom / zoom)) }
    }

    /// The middle of the pane stays on the screenshots.
    pub fn panned(self, by: [f64; 2], tallest: f64) -> Self {
        let reach = if self.zoom > 1.0 { [0.5, tallest / 2.0] } else { [0.0; 2] };
        Self { offset: [0, 1].map(|axis| (self.offset[axis] + by[axis]).clamp(-reach[axis], reach[axis])), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let camera = Camera::default().zoomed(2.0, [0.25, -0.5]);
        // On screen the point is as far from the middle as before, which is now half as many widths.
        assert_eq!([0.25 - camera.offset[0], -0.5 - camera.offset[1]], [0.125, -0.25]);
    }

    #[test]
    fn the_screenshots_cannot_be_lost() {
        assert_eq!(Camera::default().panned([9.0, 9.0], 2.0), Camera::default());
        assert_eq!(Camera::default().stepped(1).panned([9.0, -9.0], 2.0).offset, [0.5, -1.0]);
        assert_eq!(Camera::default().zoomed(3.0, [0.3, 0.3]).stepped(-5), Camera::default());
    }
}
