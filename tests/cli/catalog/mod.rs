//! The catalog and its filters.

mod changed_facts;
mod explained;
pub mod fixture;
mod formats;
mod fragments;
mod languages;
mod line_ends;
mod long_output;
mod operations;
mod plans;
mod properties;
mod rules;
mod searches;
mod second_pass;
mod snapshots;
mod watches;
