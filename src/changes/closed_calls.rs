//! Matches the calls of modules that are not at hand. Their outputs are known only by the call and the name.

use super::comparison::Comparison;
use crate::value::InstanceId;

impl Comparison<'_, '_> {
    /// Whether today's instance of a call is the earlier one, after the moves.
    pub fn is_same_closed_call(&self, old: InstanceId, new: InstanceId) -> bool {
        let continued = self.memos.continued_calls.get_or_init(|| {
            let pairs = self.paired(&self.before.closed_calls, &self.after.closed_calls);
            pairs.filter_map(|(_, earlier, later)| Some((earlier?.id, later?.id))).collect()
        });
        continued.contains(&(old, new))
    }
}
