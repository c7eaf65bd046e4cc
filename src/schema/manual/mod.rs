//! A provider's manual: which page is about a type, and what a page says of each argument.

mod matching;
mod outline;
mod page;
mod page_list;
mod paragraphs;
#[cfg(test)]
mod tests;

pub use page::ManualPage;
pub use page_list::{ListedPage, PageList};
pub use paragraphs::plain_text;
