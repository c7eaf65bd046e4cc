//! A provider's manual: which page is about a type, and what a page says of each argument.

mod entry;
mod matching;
mod page;
mod page_list;
mod paragraphs;
mod rough_schema;
#[cfg(test)]
mod tests;

pub use page::ManualPage;
pub use page_list::{ListedPage, PageList};
pub use paragraphs::plain_text;
