//! Pictures whose names do not pair up, and the pairs that the user makes of them.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{File, Loaded, Row, Transport, Unzipping, whole};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandPair {
    pub id: String,
    /// Of A and of B, as the pairing has them among its left-over pictures.
    pub names: [String; 2],
}

impl Loaded {
    /// A pair whose id or pictures are taken already is passed over.
    pub fn paired_by_hand(mut self, pairs: &[HandPair]) -> Result<Self> {
        let Some(pairing) = self.pairing.as_mut().filter(|_| !pairs.is_empty()) else { return Ok(self) };
        for HandPair { id, names } in pairs {
            let is_free = names.iter().all(|name| pairing.left_over.contains(name)) && !pairing.pairs.contains_key(id);
            if let (true, [Some(a), Some(b)]) = (is_free, names.each_ref().map(|name| self.stock.unpaired.get(name))) {
                self.rows.push(Row::of_screenshots(id, &names[0], [a, b]));
                pairing.left_over.retain(|name| !names.contains(name));
                pairing.pairs.insert(id.clone(), names.clone());
            }
        }
        self.declaring(Vec::new())
    }

    pub async fn unpaired_picture(&self, name: &str, transport: &impl Transport) -> Result<Option<Bytes>> {
        let Some(place) = self.stock.unpaired.get(name) else { return Ok(None) };
        let file = File { name: name.to_owned(), place: place.clone(), size: None };
        whole(&file, &Unzipping(&self.stock.archives, transport)).await.map(Some)
    }
}
