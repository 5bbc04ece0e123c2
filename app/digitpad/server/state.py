"""What one worker process holds from its start to its end."""

from pathlib import Path

from digitpad.digits.classify import Classifier
from digitpad.models.catalogue import Catalogue
from digitpad.models.folder import ModelFolder, SavedModel
from digitpad.reading.reader import Reader
from digitpad.server.batching import Batcher
from digitpad.server.queues import JobQueue, LargePictures
from digitpad.server.settings import Settings


class Worker:
    def __init__(self, settings: Settings, shared_folder: Path | None) -> None:
        self.settings, self.threads = settings, settings.threads
        self.catalogue = Catalogue(settings.weights)
        self.classifiers = {
            name: Classifier(model, name)
            for name, model in self.catalogue.models.items()
            if model.task.name == "digit"
        }
        self.readers = {
            name: Reader(model, name)
            for name, model in self.catalogue.models.items()
            if model.task.name == "line"
        }
        self.batchers = {name: Batcher(each) for name, each in self.classifiers.items()}
        self.folder = ModelFolder(settings.models)
        self.saved_batchers: dict[str, Batcher] = {}
        # Drawings have a queue of their own, so that they never wait behind photos.
        self.drawings = JobQueue(1, settings.queue)
        self.photos = JobQueue(self.threads, settings.queue)
        self.large_pictures = LargePictures(shared_folder)

    def saved_models(self) -> list[SavedModel]:
        """Those in the models folder, which never take a name from the catalogue. Reads files."""
        return [each for each in self.folder.all() if each.card.name not in self.catalogue.models]

    def saved_classifier(self, name: str) -> Classifier | None:
        """Reads the file if it is new or has changed."""
        if not (saved := self.folder.get(name)):
            self.saved_batchers.pop(name, None)
            return None
        batcher = self.saved_batchers.get(name)
        if not batcher or batcher.classifier.model is not saved.model:
            batcher = self.saved_batchers[name] = Batcher(Classifier(saved.model, name))
        return batcher.classifier

    def batcher_for(self, classifier: Classifier) -> Batcher:
        batcher = self.batchers.get(classifier.name) or self.saved_batchers.get(classifier.name)
        # A saved model may be replaced or deleted while a request for it is arriving.
        return batcher if batcher and batcher.classifier is classifier else Batcher(classifier)
