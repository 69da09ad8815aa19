# A message stays hidden for six times its function's timeout, as AWS advises.
# maxReceiveCount is MAX_DELIVERIES in functions/deliveries.ts. Dead letters are kept for 14 days, the most there is.
Resources:
  UploadQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: ${self:custom.stack}-uploads
      SqsManagedSseEnabled: true
      VisibilityTimeout: 720
      RedrivePolicy: { deadLetterTargetArn: !GetAtt UploadDeadLetters.Arn, maxReceiveCount: 5 }

  UploadDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: ${self:custom.stack}-uploads-dead
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  RenderQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: ${self:custom.stack}-renders
      SqsManagedSseEnabled: true
      VisibilityTimeout: 720
      RedrivePolicy: { deadLetterTargetArn: !GetAtt RenderDeadLetters.Arn, maxReceiveCount: 5 }

  RenderDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: ${self:custom.stack}-renders-dead
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  UploadQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref UploadQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: s3.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt UploadQueue.Arn
            Condition:
              StringEquals: { "aws:SourceAccount": !Ref "AWS::AccountId" }
              # Built from the name, because the bucket waits for this policy and a reference would close a cycle.
              ArnEquals:
                aws:SourceArn: !Join ["", [!Sub "arn:${AWS::Partition}:s3:::", "${self:custom.bucket}"]]

Outputs:
  UploadDeadLettersArn:
    Value: !GetAtt UploadDeadLetters.Arn
  RenderDeadLettersArn:
    Value: !GetAtt RenderDeadLetters.Arn
