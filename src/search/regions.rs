//! The groups that states form when a move in either direction links two, by union-find.

use super::{BATCH, Found, Moves, Search, State};

impl<S: State> Search<'_, S> {
    /// The starts are all the states, and `place` gives each a distinct number below `places`. The result has, for
    /// each place, the least place in its group.
    pub fn regions(&self, places: usize, place: &dyn Fn(&S) -> usize) -> Found<Vec<u32>, S> {
        self.meter.budget.reserve(places * size_of::<u32>())?;
        let mut leaders: Vec<u32> = (0..places as u32).collect();
        let mut moves = Moves::new(true);
        for batch in self.starts.chunks(BATCH) {
            self.space.expand(batch, &mut moves)?;
            for (to, &origin) in moves.to.iter().zip(&moves.origins) {
                let [a, b] = [&batch[origin as usize], to].map(|state| leader(&mut leaders, place(state)));
                leaders[a.max(b)] = a.min(b) as u32;
            }
            self.meter.tick(batch.len(), moves.to.len(), 0)?;
        }
        // A place's leader is never after it, so one pass settles them all.
        (0..places).for_each(|place| leaders[place] = leaders[leaders[place] as usize]);
        Ok(leaders)
    }
}

fn leader(leaders: &mut [u32], mut place: usize) -> usize {
    while leaders[place] as usize != place {
        leaders[place] = leaders[leaders[place] as usize];
        place = leaders[place] as usize;
    }
    place
}
