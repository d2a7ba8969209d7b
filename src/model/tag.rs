use std::sync::Arc;

use foldhash::HashMap;

/// A kind of defect. Two tags are equal when their letters and digits are, in any case.
#[derive(Clone, Debug)]
pub struct Tag(Arc<Spelling>);

#[derive(Debug)]
struct Spelling {
    key: String,
    name: String,
}

impl Tag {
    /// The first spelling met, which is the dataset's if the dataset has the tag.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn key(&self) -> &str {
        &self.0.key
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.key() == other.key()
    }
}

impl Eq for Tag {}

impl Ord for Tag {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(other.key())
    }
}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// Hands out one [`Tag`] for all spellings of it.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Every spelling met, and every key.
    tags: HashMap<String, Tag>,
}

impl Vocabulary {
    /// `None` for text without a letter or a digit.
    pub fn tag(&mut self, spelling: &str) -> Option<Tag> {
        if let Some(tag) = self.tags.get(spelling) {
            return Some(tag.clone());
        }
        let key = key_of(spelling);
        if key.is_empty() {
            return None;
        }
        let new = || Tag(Arc::new(Spelling { key: key.clone(), name: spelling.trim().to_owned() }));
        let tag = self.tags.entry(key.clone()).or_insert_with(new).clone();
        self.tags.insert(spelling.to_owned(), tag.clone());
        Some(tag)
    }

    /// Replaces tags from another vocabulary with this one's, so that each has one name whichever thread read it.
    pub fn adopt<'t>(&mut self, tags: impl IntoIterator<Item = &'t mut Tag>) {
        for tag in tags {
            if let Some(own) = self.tag(tag.name()) {
                *tag = own;
            }
        }
    }

    pub fn has(&self, tag: &Tag) -> bool {
        self.tags.contains_key(tag.key())
    }

    pub fn has_spelling(&self, spelling: &str) -> bool {
        self.get(spelling).is_some()
    }

    pub fn get(&self, spelling: &str) -> Option<&Tag> {
        self.tags.get(&key_of(spelling))
    }

    pub fn spellings(&self) -> usize {
        self.tags.len()
    }
}

fn key_of(spelling: &str) -> String {
    spelling.chars().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}
