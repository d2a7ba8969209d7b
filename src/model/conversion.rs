use serde::{Deserialize, Serialize};

use super::named_enum;

/// How a whole run's boxes are read. It is always the user's choice, never a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub box_order: BoxOrder,
    pub box_scale: BoxScale,
}

named_enum! {
    /// What the numbers of a four-number array are. Boxes with named fields need no order.
    #[derive(Default)]
    #[non_exhaustive]
    BoxOrder {
        /// Left, top, width, height.
        #[default]
        Xywh = "xywh",
        /// Left, top, right, bottom.
        Xyxy = "xyxy",
        /// Top, left, bottom, right.
        Yxyx = "yxyx",
    }
}

named_enum! {
    /// The value that stands for an image's full width or height.
    #[derive(Default)]
    #[non_exhaustive]
    BoxScale {
        /// Fractions, as the benchmark asks.
        #[default]
        One = "1",
        /// Percents.
        Hundred = "100",
        /// Thousandths.
        Thousand = "1000",
        /// Pixels of the screenshot as the dataset stores it.
        Pixels = "pixels",
    }
}

impl BoxScale {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::One => "fractions",
            Self::Hundred => "percents",
            Self::Thousand => "thousandths",
            Self::Pixels => "pixels",
        }
    }
}

impl Conversion {
    pub const PIXELS_WARNING: &str =
        "Pixels are wrong for a model that answers in the pixels of a resized input, as Qwen2.5-VL does.";

    pub fn is_identity(self) -> bool {
        self == Self::default()
    }

    /// Such as "thousandths, yxyx".
    pub fn label(self) -> String {
        match self.box_order {
            BoxOrder::Xywh => self.box_scale.label().to_owned(),
            order => format!("{}, {order}", self.box_scale.label()),
        }
    }
}
