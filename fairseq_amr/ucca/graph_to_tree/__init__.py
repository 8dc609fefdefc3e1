"""Converting graphs to constituent trees and back (Jiang et al. 2019, section 2.1)."""
