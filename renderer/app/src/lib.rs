//! The Raymason renderer: its library face and the raymason command.
