//! Walks the router.
