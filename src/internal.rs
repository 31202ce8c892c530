//! The lecture's models and the parts under the public modules, for the tests and the study. None of it is promised.

pub mod causal {
    pub use crate::causal::*;
}

pub mod disclosure {
    pub use crate::disclosure::*;
}

pub mod gam {
    pub use crate::gam::*;
}

pub mod learn {
    pub use crate::learn::*;
}

pub mod lending {
    pub use crate::lending::*;
}

#[cfg(feature = "nets")]
pub mod nets {
    pub use crate::nets::*;
}

pub mod numeric {
    pub use crate::numeric::*;
}

pub mod plot {
    pub use crate::plot::*;
}

pub mod random {
    pub use crate::random::*;
}

pub mod scenario {
    pub use crate::scenario::*;
}

pub mod cloud {
    pub use crate::mitigate::cloud::*;
}

pub mod exact {
    pub use crate::cpt::exact::*;
}

pub mod swap {
    pub use crate::cpt::swap::*;
}
