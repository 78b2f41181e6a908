//! One warrior of each family, for an author to start from.

use hill::CORE_SIZE;

use crate::{families::FAMILIES, template::Template};

/// A family's template as a plain warrior.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The family's short name, such as `b-scanner`.
    pub family: &'static str,
    /// Its `;name`.
    pub name: String,
    /// Its source, with the constants that the template has.
    pub source: String,
}

/// A sample of each family, in the order of their short names.
pub fn samples() -> Vec<Sample> {
    let plain = FAMILIES
        .iter()
        .filter(|family| !family.quickscan && family.category.is_none())
        .map(|family| {
            let template = Template::parse(family.template, CORE_SIZE)
                .unwrap_or_else(|error| panic!("pool/{}.red: {error}", family.file));
            let source = template.source(&template.written());
            let name = redcode::directives(&source).find(|line| line.is("name"));
            let name = name.map_or(family.file, |line| line.text()).to_owned();
            Sample { family: family.file, name, source }
        });
    let mut samples: Vec<_> = plain.collect();
    samples.sort_by_key(|sample| sample.family);
    samples
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_of_the_39_families_has_a_sample_that_the_hill_would_accept() {
        let samples = super::samples();
        assert_eq!(samples.len(), 39);
        for sample in samples {
            let check = hill::entry::check(sample.source.as_bytes(), &Default::default());
            assert!(check.entry.is_some(), "{}", check.render(sample.family));
        }
    }
}
