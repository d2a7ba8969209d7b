//! Work on the pixels of screenshots.

use futures_util::future::try_join;
use futures_util::{StreamExt, stream};

use super::WorkerTransport;
use crate::analysis::{ALIGNED_DIFF, aligned_diff};
use crate::dataset::{Loaded, Progress};
use crate::error::{Error, Kind, Result};
use crate::model::Side;
use crate::picture::Picture;
use crate::run::baseline_record;
use crate::workspace::GivenFile;

/// So many pairs are downloaded while one is compared.
const AHEAD: usize = 3;

pub async fn decoded([a, b]: &[GivenFile; 2], transport: &impl WorkerTransport) -> Result<[Picture; 2]> {
    let decode = async |file: &GivenFile| transport.decode(&transport.read(&file.id, 0..file.size).await?).await;
    try_join(decode(a), decode(b)).await.map(Into::into)
}

/// The text of the run. A screenshot that cannot be read costs only its pair.
pub async fn baseline(loaded: &Loaded, transport: &impl WorkerTransport) -> Result<String> {
    let (dataset, mut run) = (&loaded.dataset, String::new());
    let read = |pair| {
        let [a, b] = Side::BOTH.map(|side| loaded.required_screenshot(pair, side, transport));
        try_join(a, b)
    };
    let mut images = stream::iter(0..dataset.pairs.len()).map(read).buffered(AHEAD).enumerate();
    while let Some((done, images)) = images.next().await {
        transport.report(Progress::Pairs { doing: "Comparing screenshots", done, total: dataset.pairs.len() });
        let seen = images.as_ref().ok().map(|(a, b)| loaded.seen([a, b]));
        let compare = async {
            let (a, b) = images?;
            Ok::<_, Error>(aligned_diff(&transport.decode(&a).await?, &transport.decode(&b).await?, dataset))
        };
        match compare.await {
            Err(error) if error.kind() == Kind::Unreachable => return Err(error),
            found => run += &baseline_record(ALIGNED_DIFF, &dataset.pairs[done].id, found.as_deref(), seen.as_ref()),
        }
    }
    Ok(run)
}
