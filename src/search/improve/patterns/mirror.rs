//! A symmetry of a sliding puzzle, such as the reflection of a square frame in a diagonal. A state and its mirror image
//! are equally far from the goal, so each table can be read on both.

use super::model::PermutationModel;

/// The search for a symmetry tries at most this many images.
const MAX_TRIES: usize = 1 << 16;

/// A permutation of the places, other than the identity, that maps the blank's moves onto themselves and leaves the
/// place of one control as it is. The model must be sliding.
pub(super) fn find(model: &PermutationModel, fixed: usize) -> Option<Vec<u8>> {
    let places = model.controls.iter().map(|control| control.blank_place).collect::<Option<Vec<_>>>()?;
    if places.iter().fold(0_u64, |met, place| met | 1 << place).count_ones() as usize != places.len() {
        return None;
    }
    let mut successors = vec![0_u64; places.len()];
    model.moves().for_each(|(from, step)| successors[from] |= 1 << step.to);
    let (mut images, mut tries) = (Vec::new(), MAX_TRIES);
    if !extend(&successors, fixed, &mut images, &mut tries) {
        return None;
    }
    let mut mirror: Vec<_> = (0..model.fields.len() as u8).collect();
    places.iter().zip(images).for_each(|(&place, image)| mirror[place] = places[image] as u8);
    Some(mirror)
}

/// Completes an automorphism of a graph by backtracking, given the images of its first vertices.
fn extend(successors: &[u64], fixed: usize, images: &mut Vec<usize>, tries: &mut usize) -> bool {
    let vertex = images.len();
    if vertex == successors.len() {
        return images.iter().enumerate().any(|(vertex, &image)| vertex != image);
    }
    let link = |a: usize, b: usize| [successors[a] >> b & 1, successors[b] >> a & 1];
    for image in 0..successors.len() {
        let Some(fewer) = tries.checked_sub(1) else { return false };
        *tries = fewer;
        let fits = (vertex == fixed) == (image == fixed)
            && successors[vertex].count_ones() == successors[image].count_ones()
            && images.iter().enumerate().all(|(other, &its)| its != image && link(vertex, other) == link(image, its));
        if fits {
            images.push(image);
            if extend(successors, fixed, images, tries) {
                return true;
            }
            images.pop();
        }
    }
    false
}
