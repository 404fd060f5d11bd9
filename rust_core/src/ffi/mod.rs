//! What the C++ inside Chromium calls.
