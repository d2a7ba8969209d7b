//! An open dataset as text, for another process of the same version. Unlike a pack, it keeps local paths.

use super::{Loaded, Row, Stock};
use crate::error::{Error, Result};
use crate::model::{DeclaredTag, Provenance};

const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Loaded {
    pub fn hand_over(&self) -> String {
        let content =
            serde_json::to_string(&(&self.rows, &self.dataset.provenance, &self.dataset.declared, &self.stock));
        format!("{VERSION}\n{}", content.unwrap_or_default())
    }

    pub fn take_over(text: &str) -> Result<Self> {
        let content = text.split_once('\n').filter(|&(version, _)| version == VERSION);
        let (rows, provenance, tags, stock): (Vec<Row>, Provenance, Vec<DeclaredTag>, Stock) = content
            .and_then(|(_, content)| serde_json::from_str(content).ok())
            .ok_or_else(|| Error::input("this dataset was pickled by another version of scry-eval. Load it again"))?;
        Self::new(rows, provenance, tags, stock)
    }
}
