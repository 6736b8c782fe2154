from rentl_core.formats.subtitles.format import SubtitlesFormat

__all__ = ["SubtitlesFormat"]
